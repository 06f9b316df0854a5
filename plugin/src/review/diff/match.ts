import {hashBody} from '../../model/body-hash.js';
import {groupBy, highest} from '../../model/collections.js';
import {splitName} from '../../model/ids.js';
import {Speller} from '../../model/spelling.js';
import type {Model, ModelSymbol} from '../../model/types.js';
import {wordsOf} from '../../model/words.js';

/** One way to find a symbol again: among those with the same key, the likeliest that passes the test. */
interface Pass {
  keyOf(symbol: ModelSymbol): unknown[];
  test?(before: ModelSymbol, after: ModelSymbol): boolean;
}

/** Bodies that many unrelated functions have: `{}` and `pass`. */
const EMPTY_BODIES = [[], ['0', 'pass']].map(
  (words) => hashBody(words.map((text) => ({kind: 'punctuation', text}))).bodyHash,
);

const shortNameOf = ({name}: ModelSymbol): string => splitName(name)[1];
const typesOf = ({params}: ModelSymbol): string => `${params?.map(({type}) => type?.replace(/\s/g, ''))}`;
const namesOf = ({params}: ModelSymbol): string => `${params?.map(({name}) => name)}`;

function haveSameContent(a: ModelSymbol, b: ModelSymbol): boolean {
  return a.kind === 'function' ? a.bodyHash === b.bodyHash : a.type === b.type && a.value === b.value;
}

function likeness(a: ModelSymbol, b: ModelSymbol): number {
  const words = new Set(wordsOf(`${a.file} ${a.name}`));
  const equal = [
    haveSameContent(a, b),
    typesOf(a) === typesOf(b),
    namesOf(a) === namesOf(b),
    a.condition === b.condition,
    a.template === b.template,
  ];
  // Words that their paths and names share only break ties.
  return equal.filter(Boolean).length + wordsOf(`${b.file} ${b.name}`).filter((word) => words.has(word)).length / 100;
}

/** The surest first. */
function passesFor(before: Model, after: Model, matches: Map<ModelSymbol, ModelSymbol>): Pass[] {
  const [oldKernels, newKernels] = [before, after].map(({launches}) => groupBy(launches, ({from}) => from));
  const olds = new Map(before.symbols.map((symbol) => [symbol.id, symbol]));
  const kernelsOf = (fn: ModelSymbol): string[] =>
    olds.get(fn.id) === fn
      ? (oldKernels!.get(fn.id) ?? []).map(({kernel}) => matches.get(olds.get(kernel)!)?.id ?? 'gone')
      : (newKernels!.get(fn.id) ?? []).map(({kernel}) => kernel);
  const dialects = new Map([...before.files, ...after.files].map(({path, dialect}) => [path, dialect]));
  const [oldFiles, newFiles] = [before, after].map(({files}) => new Set(files.map(({path}) => path)));
  const backEndOf = ({role, file}: ModelSymbol): unknown => role === 'kernel' && dialects.get(file);
  const staysInFile = (a: ModelSymbol, b: ModelSymbol): boolean =>
    a.file === b.file || (!newFiles!.has(a.file) && !oldFiles!.has(b.file));
  // A `main` that goes from one program and comes to another has not moved.
  const mayHaveMoved = (a: ModelSymbol, b: ModelSymbol): boolean =>
    staysInFile(a, b) || haveSameContent(a, b) || (!!a.role && a.role !== 'host' && namesOf(a) === namesOf(b));
  const isFunction = (a: ModelSymbol): boolean => a.kind === 'function';
  return [
    {keyOf: (s) => [s.file, s.name, typesOf(s), s.template, s.condition, s.bodyHash]},
    {keyOf: (s) => [s.file, s.name, typesOf(s)]},
    {keyOf: (s) => [s.file, s.name]},
    {keyOf: (s) => [s.name, backEndOf(s)], test: mayHaveMoved},
    {
      keyOf: (s) => [shortNameOf(s), s.role, backEndOf(s)],
      test: (a, b) => mayHaveMoved(a, b) && (isFunction(a) || haveSameContent(a, b)),
    },
    {
      keyOf: (s) => [s.bodyHash, s.role, s.params?.length, backEndOf(s)],
      test: (a) => !!a.bodyHash && !EMPTY_BODIES.includes(a.bodyHash),
    },
    // `scale_kernel` to `scale`, with its body changed too.
    {
      keyOf: (s) => [wordsOf(shortNameOf(s)).join(''), s.role, s.params?.length, backEndOf(s)],
      test: (a, b) => isFunction(a) && mayHaveMoved(a, b),
    },
    {
      keyOf: (s) => [namesOf(s), s.role, backEndOf(s)],
      test: (a, b) =>
        isFunction(a) &&
        a.params!.length > 1 &&
        staysInFile(a, b) &&
        new Speller([shortNameOf(b)]).nearest(shortNameOf(a)) !== undefined,
    },
    // `#define THREADS 512` to `#define MAX_THREADS 512`
    {
      keyOf: (s) => [s.file, s.value, s.type, namesOf(s), s.condition, splitName(s.name)[0]],
      test: (a, b) =>
        /^(macro|variable|alias)$/.test(a.kind) &&
        !!a.value &&
        wordsOf(shortNameOf(a)).some((word) => wordsOf(shortNameOf(b)).includes(word)),
    },
    // A launcher is renamed along with its kernel, so its body is not the same.
    {
      keyOf: (s) => [typesOf(s), namesOf(s), kernelsOf(s)],
      test: (a, b) => isFunction(a) && kernelsOf(a).length > 0 && staysInFile(a, b),
    },
  ];
}

/** For each old symbol that lives on, what it has become. */
export function matchSymbols(before: Model, after: Model): Map<ModelSymbol, ModelSymbol> {
  const matches = new Map<ModelSymbol, ModelSymbol>();
  const [unmatched, free] = [new Set(before.symbols), new Set(after.symbols)];
  for (const pass of passesFor(before, after, matches)) {
    const keyOf = (symbol: ModelSymbol): string => [symbol.kind, ...pass.keyOf(symbol)].join('\0');
    const candidates = groupBy(free, keyOf);
    for (const [key, olds] of groupBy(unmatched, keyOf)) {
      for (const old of olds) {
        const possible = candidates.get(key)?.filter((other) => free.has(other) && (pass.test?.(old, other) ?? true));
        const [match] = highest(possible ?? [], (other) => likeness(old, other));
        // Of two old overloads, the likelier one takes it.
        if (
          !match ||
          olds.some(
            (rival) =>
              rival !== old &&
              unmatched.has(rival) &&
              likeness(rival, match) > likeness(old, match) &&
              (pass.test?.(rival, match) ?? true),
          )
        )
          continue;
        matches.set(old, match);
        unmatched.delete(old);
        free.delete(match);
      }
    }
  }
  return matches;
}
