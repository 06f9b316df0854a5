import type {Dialect} from '../meaning/dialect.js';
import {PYTHON} from '../meaning/language-traits.js';
import {cuda} from './cuda.js';

// Read against Warp 1.17.0.dev4.

/** `wp.array2d(dtype=float)`, `wp.array2d[float]` or `wp.array(dtype=float, ndim=2)` */
function rankOf(annotation: string): number | undefined {
  const [isArray, inName] = /^(?:\w+\.)?(?:indexed)?array(?:([1-4])d)?\b/.exec(annotation) ?? [];
  return isArray ? Number(inName ?? /(?:ndim ?= ?|Literal\[)([1-4])/.exec(annotation)?.[1] ?? 1) : undefined;
}

export const warp: Dialect = {
  id: 'warp',
  compiledName: /^(\w+)_[\da-f]{8}_cuda_kernel_(?:forward|backward)$/,
  label: 'Warp',
  language: PYTHON,
  extensions: [],
  terms: {...cuda.terms, dimensions: 'Launch Dimensions', grid: 'dim', block: 'block_dim', axis: 'dimension'},
  decorators: [
    {name: /^warp\.kernel$/, role: 'kernel'},
    {name: /^warp\.func(_native|_grad|_replay)?$/, role: 'device'},
  ],
  // Tiles lie in shared memory as its compiler sees fit.
  hidesShared: true,
  rankOf,
  features: {
    atomic: /^warp\.(tile_)?atomic_\w+$/,
    'tensor-core': /^warp\.tile_matmul$/,
    texture: /^warp\.texture_sample$/,
    printf: /^(print|warp\.printf?)$/,
  },
  indexTuples: /^warp\.tid$/,
  effects: [
    [/^warp\.(tile_)?atomic_\w+$/, ['update', 'value']],
    [/^warp\.tile_load(_indexed)?$/, ['read', 'inspect']],
    [/^warp\.tile_store(_indexed)?$/, ['write', 'read']],
    [/^warp\.(lower_bound|sample_cdf|volume_sample_index)$/, ['read', 'read']],
    [/^(warp\.)?len$/, ['inspect']],
    // These start a query, and change no argument. Those that step through one do: `mesh_query_next(query, index)`.
    [
      /^warp\.((hash_grid|(tile_)?(bvh|mesh))_query(_(aabb|sphere|capsule))?|(tile_)?bvh_query_ray)(_tiled)?$/,
      ['read'],
    ],
    [/^warp\.mesh_query_(point\w*|ray)\/3$/, ['read']],
    [/^warp\.mesh_query_ray\/4$/, ['read']],
    [/^warp\.(svd[23]|qr3|eig3)\/1$/, ['read']],
    [/^warp\.(svd[23]|qr3|eig3)$/, ['read', 'unknown']],
    [/^warp\.(tile_\w+|array\w*|\w+_query_\w+|adjoint|dense_\w+|volume_sample_grad_index)$/, ['unknown']],
    [/^(abs|min|max|int|float|bool|range|print|warp\.((types|math)\.)?\w+)$/, ['read']],
  ],
};
