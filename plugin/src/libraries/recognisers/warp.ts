import type {Recogniser} from './recogniser.js';

/** `wp.launch(kernel, dim=n, inputs=[a])` and `wp.launch_tiled(kernel, dim=n, block_dim=64)` */
export const warpLaunch: Recogniser = {
  id: 'warp',
  match(call) {
    const kernel = /^warp\.launch(_tiled)?$/.test(call.name) && (call.args[0] ?? call.keyword('kernel'));
    if (!kernel) return undefined;
    const grid = call.args[1] ?? call.keyword('dim');
    return {
      kernel: [kernel],
      settings: () => ({grid, block: call.keyword('block_dim'), stream: call.keyword('stream')}),
    };
  },
};
