import {fromType, operand, type Operand} from '../../meaning/values.js';
import {isLambda, mathIn, together} from './forms.js';
import type {LibraryCall, Outcome, Recogniser, Settings} from './recogniser.js';

const HEADERS = /(^|\/)AMReX(_\w+)?\.H$/;
const ON_GPU =
  /^(amrex::)?(?:experimental::)?((?:HostDevice)?(?:Parallel)?For(?:RNG|SIMD)?|launch|single_task|ParReduce|Reduce(?:Sum|Min|Max|MinMax|Logical(?:And|Or)|ToPlane)|Reduce::\w+|ReduceOps::eval|Scan::PrefixSum|ParticleToMesh|MeshToParticle)$/;
const ON_HOST = /^(amrex::)?Loop(Concurrent)?(OnCpu)?$/;

/** The loop macros, each of which has a form that takes a flag first. */
function loopMacros(): Record<string, string> {
  const shapes = {
    '1D': ['n, i', 'n', 'int i'],
    '3D': ['box, i, j, k', 'box', 'int i, int j, int k'],
    '4D': ['box, count, i, j, k, n', 'box, count', 'int i, int j, int k, int n'],
  };
  return Object.fromEntries(
    Object.entries(shapes).flatMap(([shape, [params, range, indexes]]) =>
      ['FOR', 'PARALLEL_FOR', 'HOST_DEVICE_FOR', 'HOST_DEVICE_PARALLEL_FOR'].flatMap((loop) => {
        const body = `{ amrex::ParallelFor(${range}, [=] __device__ (${indexes}) block); }`;
        return [
          [`AMREX_${loop}_${shape}(${params}, block)`, body],
          [`AMREX_${loop}_${shape}_FLAG(flag, ${params}, block)`, body],
        ];
      }),
    ),
  );
}

/** The arguments that say where a lambda runs: `(box, n, f)`, `(x, y, fx, fy)` or `(x, nx, fx, y, ny, fy)`. */
function rangeOf(position: number, {args}: LibraryCall): Operand | undefined {
  const lambdas = args.flatMap((arg, i) => (isLambda(arg) ? i : []));
  const order = lambdas.indexOf(position);
  const isAdjacent = lambdas.length > 1 && lambdas[1] === lambdas[0]! + 1;
  if (isAdjacent) return args[lambdas[0]! - lambdas.length + order];
  // Compile-time options and launch hints come before the range.
  const before = args.slice(order > 0 ? lambdas[order - 1]! + 1 : 0, position);
  return together(before.filter(({text}) => !/^\{|\b(TypeList|KernelInfo)\b/.test(text)));
}

/** `launch(blocks, threads, bytes, stream, f)` and `launch<threads>(blocks, bytes, stream, f)`, where `bytes` may be left out. */
function gridOf({args, templateArgs}: LibraryCall): Settings | undefined {
  const [threads] = templateArgs();
  const [grid, ...rest] = args.slice(0, -1);
  const block = threads ? operand(fromType(threads.type), threads.text) : rest.shift();
  const stream = rest.pop();
  return stream && !args.slice(0, -1).some(isLambda) ? {grid, block, sharedMemory: rest[0], stream} : undefined;
}

function dispatch(call: LibraryCall): Outcome | undefined {
  const [, namespace, name = ''] = ON_GPU.exec(call.name)!;
  // A project's own `launch` is not AMReX's, even where it uses AMReX.
  if (!namespace && (call.isInProject || !call.hasHeader(HEADERS))) return undefined;
  const hasRange = /Reduce(?!ToPlane)|Scan/.test(name) && name !== 'ParReduce';
  const rangeAt = (position: number): Operand | undefined =>
    /For|launch/.test(name) ? rangeOf(position, call) : hasRange ? call.args[0] : undefined;
  return {
    runs: call.args.map((callable, position) => ({
      callable,
      through: `amrex::${name}`,
      settings: (name === 'launch' && gridOf(call)) || {range: rangeAt(position)},
    })),
  };
}

/** `amrex::ParallelFor(box, [=] AMREX_GPU_DEVICE (int i, int j, int k) {...})`, and the reductions and scans. */
export const amrex: Recogniser = {
  id: 'amrex',
  label: 'AMReX',
  library: {
    about: 'Block-structured adaptive meshes on CPUs and GPUs',
    url: 'https://amrex-codes.github.io/amrex/docs_html/',
    includes: HEADERS,
    names: /^amrex::/,
  },
  macros: {
    AMREX_GPU_DEVICE: '__device__',
    AMREX_GPU_HOST: '__host__',
    AMREX_GPU_HOST_DEVICE: '__host__ __device__',
    AMREX_GPU_GLOBAL: '__global__',
    AMREX_GPU_CONSTANT: '__constant__',
    AMREX_GPU_MANAGED: '__managed__',
    AMREX_GPU_DEVICE_MANAGED: '__device__ __managed__',
    AMREX_FORCE_INLINE: 'inline',
    AMREX_INLINE: 'inline',
    AMREX_NO_INLINE: '',
    AMREX_RESTRICT: '__restrict__',
    AMREX_PRAGMA_SIMD: '',
    'AMREX_D_DECL(x, y, z)': 'x, y, z',
    'AMREX_D_TERM(x, y, z)': 'x y z',
    'AMREX_LAUNCH_DEVICE_LAMBDA(box, part, block)': '{ amrex::launch(box, [=] __device__ (amrex::Box part) block); }',
    'AMREX_LAUNCH_HOST_DEVICE_LAMBDA(box, part, block)': 'AMREX_LAUNCH_DEVICE_LAMBDA(box, part, block)',
    ...loopMacros(),
  },
  calls: [
    [ON_HOST, () => ({})],
    [ON_GPU, dispatch],
  ],
  features: {
    atomic: /^(amrex::)?(Gpu|HostDevice)::Atomic::\w+$|^(amrex::)?Gpu::deviceReduce\w+$/,
    barrier: /^(amrex::)?Gpu::(block|device)Reduce\w*$/,
    warp: /^(amrex::)?Gpu::(warp|block|device)Reduce\w*$/,
    printf: /^AMREX_DEVICE_PRINTF$/,
  },
  effects: [
    [/^(amrex::)?((Gpu|HostDevice)::Atomic::\w+|Gpu::deviceReduce\w+)$/, ['update', 'read']],
    [/^(amrex::)?(ignore_unused|[lu]bound)$/, ['inspect']],
    [/^(amrex::)?(Real|Long|Clamp|Math::powi)$/, ['read']],
    [mathIn('amrex|amrex::Math|Math'), ['read']],
  ],
  arrayQueries: /^(contains|nComp|size)$/,
  arrayTypes: /^(amrex::)?(Array4|MultiArray4|Table[1-4]D)$/,
};
