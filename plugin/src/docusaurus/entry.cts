// Docusaurus loads plugins through a transpiler. This file is plain CommonJS, so that it and all it imports run as they are.
import type {LoadContext, Plugin} from '@docusaurus/types';
import type {PluginOptions} from './plugin.js' with {'resolution-mode': 'import'};

async function warpdoc(context: LoadContext, options: PluginOptions): Promise<Plugin> {
  return (await import('./plugin.js')).createPlugin(context, options) as Plugin;
}

export = warpdoc;
