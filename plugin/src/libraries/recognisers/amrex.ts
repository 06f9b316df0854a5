import {fromType, operand, type Operand} from '../../meaning/values.js';
import {mathIn} from '../c-math.js';
import {isLambda, swapping, together} from './forms.js';
import type {LibraryCall, Outcome, Recogniser, Settings} from './recogniser.js';

// Read against AMReX 24.10.

const HEADERS = /(^|\/)AMReX(_\w+)?\.H$/;
const ON_GPU =
  /^(amrex::)?(?:experimental::)?((?:HostDevice)?(?:Parallel)?For(?:RNG|SIMD)?|launch|single_task|ParReduce|Reduce(?:Sum|Min|Max|MinMax|Logical(?:And|Or)|ToPlane)|Reduce::\w+|ReduceOps::eval|Scan::PrefixSum|ParticleReduce|ParticleToMesh|MeshToParticle)$/;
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

/** `AMREX_LAUNCH_DEVICE_LAMBDA(box, part, {...})` takes up to three such triples, and picks its form by their number. */
function launchMacros(): Record<string, string> {
  const triples = [1, 2, 3].map((i) => `box${i}, part${i}, block${i}`);
  const launches = [1, 2, 3].map((i) => `amrex::launch(box${i}, [=] __device__ (amrex::Box part${i}) block${i});`);
  const body = 'AMREX_TENTH(__VA_ARGS__, AMREX_LAUNCH_3, , , AMREX_LAUNCH_2, , , AMREX_LAUNCH_1, , , )(__VA_ARGS__)';
  return Object.fromEntries([
    ['AMREX_TENTH(a, b, c, d, e, f, g, h, i, tenth, ...)', 'tenth'],
    ...[1, 2, 3].map((n) => [
      `AMREX_LAUNCH_${n}(${triples.slice(0, n).join(', ')})`,
      `{ ${launches.slice(0, n).join(' ')} }`,
    ]),
    ...['DEVICE_LAMBDA', 'HOST_DEVICE_LAMBDA', 'DEVICE_LAMBDA_DIM', 'HOST_DEVICE_LAMBDA_DIM'].flatMap((form) => [
      [`AMREX_LAUNCH_${form}(...)`, body],
      [`AMREX_LAUNCH_${form}_FLAG(flag, ...)`, body],
    ]),
  ]);
}

/** Compile-time options and launch hints stand beside the range. */
function isOption({text, type}: Operand): boolean {
  return /^\{|\b(TypeList|KernelInfo|TileSize|DynamicTiling)\b/.test(`${text} ${type?.()?.name}`);
}

/** The arguments that say where a lambda runs: `(box, n, f)`, `(x, y, fx, fy)` or `(x, nx, fx, y, ny, fy)`. */
function rangeOf(position: number, {args}: LibraryCall): Operand | undefined {
  const lambdas = args.flatMap((arg, i) => (isLambda(arg) ? i : []));
  const order = lambdas.indexOf(position);
  const isAdjacent = lambdas.length > 1 && lambdas[1] === lambdas[0]! + 1;
  if (isAdjacent) return args[lambdas[0]! - lambdas.length + order];
  const before = args.slice(order > 0 ? lambdas[order - 1]! + 1 : 0, position);
  return together(before.filter((arg) => !isOption(arg)));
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
  const rangeAt = (position: number): Operand | undefined => {
    if (/For|launch|ParReduce/.test(name)) return rangeOf(position, call);
    // The last two of `eval(box, count, data, f)` are no part of it.
    if (name === 'ReduceOps::eval') return together(call.args.slice(0, -2));
    return /Reduce(?!ToPlane)|Scan/.test(name) ? call.args[0] : undefined;
  };
  // `ParallelFor<128>(n, f)` has blocks of 128 threads.
  const [threads] = /^((HostDevice)?(Parallel)?For|launch)$/.test(name) ? call.templateArgs() : [];
  const block = threads && operand(fromType(threads.type), threads.text);
  return {
    runs: call.args.map((callable, position) => ({
      callable,
      through: `amrex::${name}`,
      settings: (name === 'launch' && gridOf(call)) || {range: rangeAt(position), block},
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
    'AMREX_D_PICK(x, y, z)': 'z',
    'AMREX_D_EXPR(x, y, z)': '((x), (y), (z))',
    'AMREX_ASSERT(test)': 'assert(test)',
    'AMREX_ALWAYS_ASSERT(test)': 'assert(test)',
    'AMREX_ASSERT_WITH_MESSAGE(test, message)': 'assert(test)',
    'AMREX_ALWAYS_ASSERT_WITH_MESSAGE(test, message)': 'assert(test)',
    // The code is given in a second pair of parentheses.
    'AMREX_IF_ON_DEVICE(code)': '{ AMREX_UNWRAP code }',
    'AMREX_IF_ON_HOST(code)': '{}',
    'AMREX_UNWRAP(...)': '__VA_ARGS__',
    'AMREX_LOOP_3D(box, i, j, k, block)': '{ amrex::Loop(box, [&] (int i, int j, int k) block); }',
    'AMREX_LOOP_4D(box, count, i, j, k, n, block)':
      '{ amrex::Loop(box, count, [&] (int i, int j, int k, int n) block); }',
    ...launchMacros(),
    ...loopMacros(),
  },
  calls: [
    [ON_HOST, () => ({})],
    [ON_GPU, dispatch],
  ],
  anywhere: [[/^amrex::Swap$/, swapping]],
  namespace: [
    'amrex',
    /^(Abort|Swap|Loop(Concurrent)?|Random(Normal|Poisson|_int)?|Box|IntVect|RealVect|Dim3|Gpu(Array|Tuple)|Math)$/,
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
    [/^(\.|(amrex::)?Array4::)nComp$|^(amrex::)?Array4::size$/, ['inspect']],
    [/^(amrex::)?Array4::contains$/, ['inspect', 'read']],
    [/^amrex::Loop(Concurrent)?$/, ['inspect', 'unknown']],
    [
      /^amrex::Swap$|^(amrex::)?(Box|IntVect|RealVect|GpuArray|Array[1-3]D|Geometry(Data)?|BCRec|Orientation)::\w+$/,
      ['unknown', 'read'],
    ],
    [/^(amrex::)?(Real|ParticleReal|Long|Clamp)$/, ['read']],
    [
      /^amrex::(Abort|Error|Box|IntVect|RealVect|Dim3|makeTuple|coarsen|refine|grow|length|almostEqual|elemwiseM(in|ax)|Random(Normal|Poisson|_int)?)$/,
      ['read'],
    ],
    [
      /^(amrex::)?(Math::(powi|pi|(sin|cos|sincos)pi|sincos|comp_ellint_[12]|umulhi)|Gpu::(is(nan|inf)|blockReduce\w+))$/,
      ['read'],
    ],
    [mathIn('amrex|amrex::Math|Math'), ['read']],
  ],
  arrayQueries: /^(contains|nComp|size)$/,
  arrayTypes: /^(amrex::)?(Array4|MultiArray4|Table[1-4]D)$/,
  viewCalls: /^(amrex::)?Array4(::(ptr|dataPtr))?$|^\.(ptr|dataPtr)$/,
};
