import {useLocation} from '@docusaurus/router';
import {useAllPluginInstancesData} from '@docusaurus/useGlobalData';
import type {Reference} from 'docusaurus-plugin-warpdoc/client';

/** The reference that the current page belongs to, or else the site's first. */
export default function useReference(): Reference & {isCurrent: boolean} {
  const {pathname} = useLocation();
  const references = Object.values(
    useAllPluginInstancesData('docusaurus-plugin-warpdoc', {failfast: true}),
  ) as Reference[];
  const [current] = references
    .flatMap((reference) => [reference, ...(reference.older ?? [])])
    .filter(({href}) => `${pathname}/`.startsWith(href.replace(/\/?$/, '/')))
    .sort((a, b) => b.href.length - a.href.length);
  return {...(current ?? references[0]!), isCurrent: current !== undefined};
}
