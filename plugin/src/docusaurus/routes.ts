import type {RouteConfig} from '@docusaurus/types';
import {groupBy} from '../model/collections.js';

/** Nests pages by folder, so that the router tests a few routes for each page and not all of them. */
export function nestRoutes(pages: RouteConfig[], prefix: string): RouteConfig[] {
  const byFolder = groupBy(pages, ({path}) => path.slice(prefix.length).split('/')[0]!);
  return [...byFolder].flatMap(([name, routes]) =>
    routes.length === 1 || name === ''
      ? routes
      : {
          path: prefix + name,
          exact: false,
          component: '@theme/Warpdoc/Site/Outlet',
          routes: nestRoutes(routes, `${prefix}${name}/`),
        },
  );
}
