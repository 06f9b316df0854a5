import type {LoadContext, Plugin} from '@docusaurus/types';
import type {PluginContent} from '../docusaurus/plugin.js' with {'resolution-mode': 'import'};

/** Under `dev`, gives the command's site a new title. Docusaurus writes its config out after each edit. `untitled` stands in for none. */
function titlePlugin({siteConfig}: LoadContext, {untitled}: {untitled: string}): Plugin {
  return {
    name: 'warpdoc-title',
    allContentLoaded({allContent}) {
      const {title = untitled} = allContent['docusaurus-plugin-warpdoc']!.default as PluginContent;
      siteConfig.title = (siteConfig.themeConfig.navbar as {title: string}).title = title;
    },
  };
}

export = titlePlugin;
