// The plugin of the command's own site. It is CommonJS for the same reason as docusaurus/entry.cts.
import type {LoadContext, Plugin} from '@docusaurus/types';
import type {PluginOptions} from '../docusaurus/plugin.js' with {'resolution-mode': 'import'};

async function reference(context: LoadContext, options: PluginOptions): Promise<Plugin> {
  const [{createPlugin}, {takeProject}] = await Promise.all([
    import('../docusaurus/plugin.js'),
    import('./hand-over.js'),
  ]);
  return createPlugin(context, options, takeProject) as Plugin;
}

export = reference;
