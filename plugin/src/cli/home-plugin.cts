import type {LoadContext, Plugin} from '@docusaurus/types';

/** Gives a site that is just a reference something at its root. */
function homePlugin({baseUrl}: LoadContext): Plugin {
  return {
    name: 'warpdoc-home',
    contentLoaded: ({actions}) => actions.addRoute({path: baseUrl, exact: true, component: '@theme/Warpdoc/Home'}),
  };
}

export = homePlugin;
