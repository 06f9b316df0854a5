import {textOf} from '../../meaning/fold.js';
import {PYTHON} from '../../meaning/language-traits.js';
import {prefer} from '../../model/collections.js';
import {homeOf, nearestTo, registryOf, type Binding} from './binding.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

// Read against PyTorch's `library.h` at 021dc49.

const LIBRARY = /^(STABLE_)?TORCH_LIBRARY(_FRAGMENT|_IMPL)?$/;

/** The dispatch keys and devices whose implementations a tensor on a GPU never reaches. */
export const OFF_GPU = /CPU|Meta|Fake|MPS|XLA|Autocast/i;

const binding: Binding = {
  blocks: [
    {macro: /^(STABLE_)?TORCH_LIBRARY(_FRAGMENT)?$/, holder: 1},
    {macro: /^(STABLE_)?TORCH_LIBRARY_IMPL$/, holder: 2},
  ],
  isGlobal: true,
  spell: ({home = '*', path}) => [path.length > 1 ? 'torch.classes' : 'torch.ops', home, ...path].join('.'),
  // `torch.ops.photo.dim.default` names an overload, and `torch.classes.photo.Grid.fill` a method.
  find([torch, kind, namespace, ...rest], search) {
    if (torch !== 'torch' || (kind !== 'ops' && kind !== 'classes') || rest.length === 0) return undefined;
    // `torch.ops.photo.dim(x).sum()` runs the op once.
    if (kind === 'ops' && rest.length > 1 && search.isOnResult) return [];
    const wanted = kind === 'ops' ? rest.slice(0, 1) : rest;
    const ops = search.opsNamed(wanted.at(-1)!).filter(({op}) => `${op.path}` === `${wanted}`);
    const exact = prefer(
      ops.filter(({op}) => op.home === namespace),
      ({op}) => !OFF_GPU.test(op.key ?? ''),
    );
    return exact.length > 0
      ? exact.map(({entity}) => entity)
      : nearestTo(
          search.from,
          ops.flatMap(({op, entity}) => (op.home || namespace === 'aten' ? [] : entity)),
        );
  },
  // `@torch.library.custom_op("photo::dim")`, or a project's own decorator around it. `register_fake` and its kin only describe an op.
  decorates(decorator, [argument = '', key]) {
    // The project's own `@custom_op("dim")` adds the namespace itself.
    const [, home, name] = /^(?:(\w+)::)?(\w+)$/.exec(argument) ?? [];
    return name &&
      (home || /(custom|triton)_op$/.test(decorator)) &&
      /(op|impl|kernel)$/.test(decorator) &&
      !/fake|abstract/.test(decorator)
      ? {home, path: [name], key}
      : undefined;
  },
};

function register({object, args: [first, ...rest]}: LibraryCall): Outcome | undefined {
  const registry = registryOf(object?.value, LIBRARY);
  if (!registry || !('block' in registry)) return registry && {waitsFor: registry};
  const {block, path} = registry;
  // `ns::name.overload(Tensor x) -> Tensor`, which may stand in `torch::schema(...)`.
  const written = textOf(first?.value.kind === 'made' ? first.value.args[0]?.value : first?.value) ?? '';
  const [, name, overload = 'default'] = /^\s*(?:\w+::)?(\w+)(?:\.(\w+))?/.exec(written) ?? [];
  const key = /\b(?:DispatchKey::|(?:torch|at|c10)::k)(\w+)/.exec(rest.map(({text}) => text).join())?.[1];
  const registers = {
    binding,
    home: homeOf(block),
    path: [...path, name ?? ''],
    key: key ?? (block.name.endsWith('_IMPL') ? block.args[1]?.text : undefined),
    overload,
    schema: written.includes('(') ? written : undefined,
    implementation: rest.map(({value}) => value),
  };
  return {returns: object!.value, registers: name ? registers : undefined};
}

/** The older form: `static auto registry = torch::RegisterOperators().op("photo::dim", &dim);`. Its constructor takes the same. */
function registerOperator({name: called, object, args: [first, ...rest]}: LibraryCall): Outcome | undefined {
  const written = textOf(first?.value) ?? '';
  const [, home, name] = /^(\w+)::(\w+)/.exec(written) ?? [];
  const registry = object?.value.kind === 'made' ? object.value.name : called;
  if (!name || !registry.endsWith('RegisterOperators')) return undefined;
  const schema = written.includes('(') ? written : undefined;
  const implementation = rest.map(({value}) => value);
  return {
    returns: object?.value,
    registers: {binding, home, path: [name], overload: 'default', schema, implementation},
  };
}

/** `TORCH_LIBRARY_IMPL(photo, CUDA, m) { m.impl("dim", &dim); }` */
export const torchLibrary: Recogniser = {
  id: 'torch-library',
  macros: {
    'TORCH_FN(...)': '(__VA_ARGS__)',
    'TORCH_BOX(...)': '(__VA_ARGS__)',
    'TORCH_SELECTIVE_NAME(name)': 'name',
    'TORCH_SELECTIVE_SCHEMA(schema)': 'schema',
  },
  binding,
  calls: [
    [/[.:](def(_static)?|impl)$/, register],
    [/[.:](op|RegisterOperators)$/, registerOperator],
  ],
};

/** `register_kernel("photo::dim", "cuda", dim)`, or with `(dim)` after it. */
function registerFromPython({callee, args}: LibraryCall): Outcome | undefined {
  const [op, key, fn] = callee.kind === 'made' ? [...callee.args, ...args] : args;
  const [, home, name] = /^(\w+)::(\w+)$/.exec(textOf(op?.value) ?? '') ?? [];
  return name && fn?.value.kind === 'function'
    ? {registers: {binding, home, path: [name], key: textOf(key!.value), implementation: [fn.value]}}
    : undefined;
}

export const pythonTorchLibrary: Recogniser = {
  id: 'python-torch-library',
  language: PYTHON,
  calls: [[/^torch\.library\.(register_kernel|impl)$/, registerFromPython]],
};
