/** Gathers the kernels that do one thing, in all their variants and in all back ends. */
import {calledNames, titleOf, type Program} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import {groupBy, highest, memoize, reachable, unique} from '../model/collections.js';
import {fileNameOf, shortNameOf} from '../model/ids.js';
import {followLaunchers} from './operation-launchers.js';
import {dropLearntWords, keyOf, MEANINGFUL, ownWordsOf, plainWordsOf, type Named} from './operation-words.js';

export interface Operation {
  name: string;
  /** The other operations that this one kernel does too, as `unary<op_abs>` does `abs`. */
  covers: string[];
  /** The operations for which it is launched, and which its back end has no kernel of. */
  serves: string[];
}

type NamedKernel = Named & {kernel: Entity};

/** A kernel that names this many other operations is a generic one. */
const MIN_COVERED = 3;

/** A name that says nothing, such as `kernel`, gives way to the file's. */
function toNamed(kernel: Entity): NamedKernel {
  const words = [titleOf(kernel), fileNameOf(kernel.unit.path)].map(plainWordsOf).find(({length}) => length > 0);
  return {kernel, backEnd: kernel.dialect.id, words: words ?? [kernel.name]};
}

/** Where one back end has a name in several scopes, as with `csr::spmv` and `ell::spmv`, the scope is a part of it. */
function qualify(namesakes: NamedKernel[], prefixes: Set<string>): void {
  const scopeOf = ({kernel: {scope, name, owner}}: NamedKernel): string[] =>
    plainWordsOf(name === 'operator()' && owner ? owner.scope : scope).filter((word) => !prefixes.has(word));
  const sides = [...groupBy(namesakes, ({backEnd}) => backEnd).values()];
  if (sides.every((side) => unique(side.map((one) => keyOf(scopeOf(one)))).length === 1)) return;
  const shared = scopeOf(namesakes[0]!).filter((word) => namesakes.every((one) => scopeOf(one).includes(word)));
  for (const one of namesakes) one.words = [...scopeOf(one).filter((word) => !shared.includes(word)), ...one.words];
}

/** A name that only one back end has joins the operation that it spells out further: `ssm_scan_group`, or `concat_pack` in `concat.cl`. */
function gatherVariants(groups: Map<string, NamedKernel[]>): void {
  const isShared = (words: string[]): boolean =>
    unique(groups.get(keyOf(words))?.map(({backEnd}) => backEnd) ?? []).length > 1;
  // `rms_norm_mul` is two operations in one.
  const isMeaningful = (word: string): boolean => MEANINGFUL.test(word) || groups.has(word);
  const stems = [...groups.values()].flat().map((one) => {
    const {words, kernel} = one;
    const file = keyOf(plainWordsOf(fileNameOf(kernel.unit.path)));
    // Its beginnings, the longest first, and then the longer stretches inside it.
    const parts = words.flatMap((_, from) =>
      words.map((__, cut) => words.slice(from, words.length - cut)).filter(({length}) => length > (from && 2)),
    );
    const isStem = (part: string[]): boolean =>
      (keyOf(part) === file
        ? groups.has(file)
        : part.length > 1 || (part.length < words.length && words.slice(1).every(({length}) => length === 1))) &&
      !words.some((word) => !part.includes(word) && isMeaningful(word));
    const fitting = parts.filter(isStem);
    const isShorter = (part: string[]): boolean => groups.has(keyOf(part)) && part.length < words.length;
    return [one, fitting.find(isShared) ?? fitting.find(isShorter)] as const;
  });
  for (const [one, stem] of stems) one.words = stem ?? one.words;
}

/** The operations that end a kernel's host names, its template arguments or the constants that it names: `OP_UNARY_CLAMP`. */
function namedBy(kernel: Entity, row: string, {instancesOf}: Program, operations: Map<string, string>): string[] {
  const given = instancesOf(kernel).flatMap(({args}) =>
    args.flatMap(({entity}) => (entity?.kind === 'function' ? entity.name : [])),
  );
  const constants = (kernel.mentions ?? [])
    .map(({name}) => shortNameOf(name))
    .filter((name) => /^[A-Z\d]+(_[A-Z\d]+)+$/.test(name));
  const endOf = (name: string): string | undefined => {
    const words = plainWordsOf(name);
    return words.map((_, i) => operations.get(keyOf(words.slice(i)))).find(Boolean);
  };
  const chosen = unique(constants.flatMap((name) => endOf(name) ?? []));
  // A lambda often only calls the function that has the telling name.
  const called = kernel.enclosing ? calledNames(kernel.body!.calls) : [];
  const own = [...given, ...(kernel.aliases ?? []), ...(called.length === 1 ? called : [])].flatMap(
    (name) => operations.get(keyOf(plainWordsOf(name))) ?? [],
  );
  // `SUM_ROWS_MEAN` is a mode of `sum_rows`.
  const hasModes = constants.some((name) => `_${name.toLowerCase()}`.includes(`_${row}_`));
  const isGeneric = chosen.length >= MIN_COVERED || hasModes;
  return unique([...own, ...(isGeneric ? chosen : [])]).filter((other) => other !== row);
}

/** `chosen` is the `operations` option: the kernels of each row, by their names. */
export function findOperations(
  kernels: Entity[],
  twins: Map<Entity, Entity[]>,
  program: Program,
  chosen: Record<string, string[]>,
): Map<Entity, Operation> {
  const rows = new Map(Object.entries(chosen).flatMap(([row, names]) => names.map((name) => [name, row])));
  const rowOf = (kernel: Entity): string | undefined => rows.get(kernel.qualified) ?? rows.get(titleOf(kernel));
  const named = kernels.filter((kernel) => !rowOf(kernel)).map(toNamed);
  const prefixes = dropLearntWords(named);
  const byKey = (): Map<string, NamedKernel[]> => groupBy(named, ({words}) => keyOf(words));
  for (const namesakes of byKey().values()) qualify(namesakes, prefixes);
  gatherVariants(byKey());
  const groups = byKey();
  const groupOf = new Map([...groups.values()].flatMap((group) => group.map(({kernel}) => [kernel, group])));
  const names = new Map<Entity, string>(kernels.flatMap((kernel) => (rowOf(kernel) ? [[kernel, rowOf(kernel)!]] : [])));
  const byWords = new Map(Object.keys(chosen).map((row) => [keyOf(plainWordsOf(row)), row]));
  for (const group of groups.values()) {
    if (names.has(group[0]!.kernel)) continue;
    const twinned = (own: NamedKernel[]): NamedKernel[][] =>
      own
        .flatMap(({kernel}) => twins.get(kernel) ?? [])
        .flatMap((twin) => (groupOf.has(twin) ? [groupOf.get(twin)!] : []));
    const all = [...reachable([group], twinned)].flat();
    const [usual] = highest(
      [...groupBy(all, ({words}) => words.join('_'))],
      ([, own]) => unique(own.map(({backEnd}) => backEnd)).length,
    );
    // A project that says `matmul` should not read `mul_mat`.
    const spellings = all.map(({kernel}) => ownWordsOf(titleOf(kernel)).join('_'));
    const name =
      spellings.find((own) => plainWordsOf(own).join('_') === usual![0] && !/(^|_)to$/.test(own)) ?? usual![0];
    for (const {kernel, words} of all) {
      names.set(kernel, name);
      byWords.set(keyOf(words), name);
    }
  }
  const operationOf = memoize((name: string): string | undefined =>
    byWords.get(keyOf(plainWordsOf(name).filter((word, i) => i > 0 || !prefixes.has(word)))),
  );
  const served = followLaunchers(names, Object.keys(chosen), program, operationOf);
  return new Map(
    [...names].map(([kernel, name]) => [
      kernel,
      {name, covers: namedBy(kernel, name, program, byWords), serves: served.get(kernel) ?? []},
    ]),
  );
}
