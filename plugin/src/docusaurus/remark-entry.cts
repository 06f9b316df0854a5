import type {Root} from 'mdast' with {'resolution-mode': 'import'};

/** Links and embeds symbols in hand-written pages. `id` names the plugin instance, where a site has several. */
function remarkWarpdoc({id = 'default'}: {id?: string} = {}): (
  tree: Root,
  file: {path: string; value: unknown},
) => Promise<void> {
  return async (tree, file) => (await import('./remark.js')).transform(tree, file.path, id);
}

export = remarkWarpdoc;
