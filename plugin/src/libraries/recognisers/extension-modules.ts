/** Compiled modules that Python imports, whichever library has made them. */
import type {Entity, Unit} from '../../meaning/entity.js';
import {textOf} from '../../meaning/fold.js';
import {itemsOf} from '../../meaning/parts.js';
import {keywordIn, type Arguments} from '../../meaning/values.js';
import {memoizeWeakly, orNone, prefer} from '../../model/collections.js';
import {fileNameOf, shortNameOf} from '../../model/ids.js';
import {nearestTo, type OpName, type OpSearch} from './binding.js';

/** What a variable or a module that holds a compiled extension tends to be called: `_C`, `_backend`, `get_norm_module()`. */
const EXTENSION_LIKE =
  /^_*C$|(^|_)(cuda|hip|gpu|ext(ension)?|backends?|mod(ule)?|lib|ops?|kernels?|native|csrc|core|bindings?|plugins?)(_|$)/i;
const BUILDS_EXTENSION = /(Extension|cpp_extension\.load(_inline)?|importlib\.import_module)$/;

/** The modules that build scripts name, each with the file names of its sources: `CUDAExtension("photo._C", ["ext.cu"])`. */
const extensionsIn = memoizeWeakly(
  (calls: Arguments[]): Map<string, string[]> =>
    new Map(
      calls.flatMap((call) => {
        const [name, sources] = ['name', 'sources'].map(
          (wanted, i) => (call.args[i] ?? keywordIn(call, wanted))?.value,
        );
        const files = (itemsOf(sources) ?? []).flatMap(({value}) => textOf(value) ?? []).map(fileNameOf);
        return textOf(name) ? [[shortNameOf(textOf(name)!), files] as const] : [];
      }),
    ),
);

/** The file names of the sources that are built into one module with this one. */
export function builtWith({path}: Unit, callsOf: OpSearch['callsOf']): string[] {
  return [...extensionsIn(callsOf(BUILDS_EXTENSION)).values()]
    .filter((files) => files.includes(fileNameOf(path)))
    .flat();
}

export function spellInModule({home, path}: OpName): string {
  return [home, ...path].filter(Boolean).join('.');
}

/** `cell_cuda.forward(x)`, where the file makes a bound `Cell` and the object was not followed from there. */
function findOnObject(path: string[], {from, opsNamed}: OpSearch): Entity[] | undefined {
  const isMade = (name: string): boolean => from.unit.text.includes(`.${name}(`);
  const methods = EXTENSION_LIKE.test(path.at(-2) ?? '') ? opsNamed(path.at(-1)!) : [];
  return orNone(methods.flatMap(({op, entity}) => (op.path.length > 1 && isMade(op.path.at(-2)!) ? entity : [])));
}

export function findInModules(path: string[], search: OpSearch): Entity[] | undefined {
  const {from} = search;
  const ops = search.opsNamed(path.at(-1) ?? '').filter(({op}) => `,${path}`.endsWith(`,${op.path}`));
  if (ops.length === 0) return findOnObject(path, search);
  const isBuiltHere = ops.some(({op}) => BUILDS_EXTENSION.test(path.slice(0, -op.path.length).join('.')));
  if (search.isLibrary(path.join('.')) && !isBuiltHere) return undefined;
  const extensions = extensionsIn(search.callsOf(BUILDS_EXTENSION));
  // After `from ._C import *`, a bare name may be the extension's.
  const stars = from.unit.includes
    .filter(({unit, bindings}) => !unit && bindings?.[0]?.local === '*')
    .map(({name}) => shortNameOf(name));
  const holderOf = (op: OpName): string[] => (path.length > op.path.length ? path.slice(0, -op.path.length) : stars);
  const own = ops.filter(({op}) => holderOf(op).some((part) => part === op.home || (!op.home && extensions.has(part))));
  const found =
    own.length > 0
      ? prefer(own, ({op, entity}) =>
          holderOf(op).some((part) => extensions.get(part)?.includes(fileNameOf(entity.unit.path))),
        )
      : ops.filter(({op}) => holderOf(op).some((part) => EXTENSION_LIKE.test(part)));
  return found.length > 0
    ? nearestTo(
        from,
        found.map(({entity}) => entity),
      )
    : undefined;
}
