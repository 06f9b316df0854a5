import type {LoadContext, Plugin} from '@docusaurus/types';
import type {PluginContent} from '../docusaurus/plugin.js' with {'resolution-mode': 'import'};

/** Gives a site that is just a reference a front page at its root, unless the reference is there. */
function homePlugin({baseUrl}: LoadContext): Plugin {
  return {
    name: 'warpdoc-home',
    allContentLoaded({allContent, actions}) {
      const {base} = allContent['docusaurus-plugin-warpdoc']!.default as PluginContent;
      const generated = '@generated/docusaurus-plugin-warpdoc/default';
      const modules = {page: `${generated}/front.mjs`, sidebar: `${generated}/sidebar.mjs`};
      if (base) actions.addRoute({path: baseUrl, exact: true, component: '@theme/Warpdoc/Site/Home', modules});
    },
  };
}

export = homePlugin;
