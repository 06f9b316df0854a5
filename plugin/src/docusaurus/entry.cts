// Docusaurus loads plugins through a transpiler. This file is plain CommonJS, so that it and all it imports run as they are.
import type {LoadContext, Plugin, SwizzleComponentConfig, SwizzleConfig} from '@docusaurus/types';
import type {PluginOptions} from './plugin.js' with {'resolution-mode': 'import'};

async function warpdoc(context: LoadContext, options: PluginOptions): Promise<Plugin> {
  return (await import('./plugin.js')).createPlugin(context, options) as Plugin;
}

/** The components that are promised to last. docs/publishing.md describes them. */
warpdoc.getSwizzleConfig = (): SwizzleConfig => {
  const safe = (names: string[], eject: 'safe' | 'unsafe'): [string, SwizzleComponentConfig][] =>
    names.map((name) => [`Warpdoc/${name}`, {actions: {wrap: 'safe', eject}}]);
  return {
    components: Object.fromEntries([
      ...safe(['Badge', 'Frame'], 'safe'),
      ...safe(['Entry', 'FileReference', 'IndexPage', 'SearchButton'], 'unsafe'),
    ]),
  };
};

export = warpdoc;
