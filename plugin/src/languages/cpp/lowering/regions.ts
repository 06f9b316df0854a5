/** Rewrites each compute region of OpenMP or OpenACC as a call that is given a lambda, which is then read as any other. */
import type {Declaration, FileFacts} from '../../../facts/file.js';
import {dialectById} from '../../../libraries/index.js';
import {EXTENTS} from '../../../libraries/recognisers/regions.js';
import {addAll, groupBy, unique, uniqueBy} from '../../../model/collections.js';
import {spell, type Token} from '../preprocess/tokens.js';
import type {FileContext} from '../read/context.js';
import {splitAt, write, type Lowering} from './lowering.js';
import {findPragmas, type Clause, type Pragma} from './pragmas.js';
import {markRoutines} from './routines.js';
import {endOfStatement, roundsOfLoops} from './statements.js';

interface Region {
  /** Its own directive, and the others above the same statement. */
  pragmas: Pragma[];
  mappings: Declaration['mappings'];
  /** The first token that was written for it, and the first of its lambda. */
  start: Token;
  lambda: Token;
}

const isCompute = ({rules, names}: Pragma): boolean => rules.compute.test(names);
const clausesOf = (pragmas: Pragma[]): Clause[] => pragmas.flatMap(({clauses}) => clauses);

function commaSeparated(parts: Token[][]): (string | Token[])[] {
  return parts.flatMap((part, i) => (i > 0 ? [',', [{...part[0]!, hasSpace: true}, ...part.slice(1)]] : [part]));
}

/** The size in `num_teams(8 : 64)` and `gang(num: 32)`. `gang(static: 1)` has none. */
function sizeIn({args}: Clause): Token[] | undefined {
  const parts = args?.some(({text}) => text === '?') ? [args] : splitAt(':', args ?? []);
  return parts.at(-1)!.length > 0 && !(parts[1] && /^(static|dim)$/.test(parts[0]![0]?.text ?? ''))
    ? parts.at(-1)
    : undefined;
}

function extentsOf(wanted: string[][], clauses: Clause[]): Token[][] {
  const sizesOf = (name: string): Token[][] =>
    clauses.flatMap((clause) => (clause.name === name && sizeIn(clause) ? [sizeIn(clause)!] : []));
  const extents = wanted.map((names) => names.flatMap(sizesOf)[0]);
  return extents[0] ? extents.filter((extent) => extent !== undefined) : [];
}

/** `a` and `b` in `map(to: a[:n], b)`, each with `map(to)`. */
function movesIn({rules, clauses}: Pragma): {name: string; clause: string; isWhole: boolean}[] {
  return clauses
    .filter(({name}) => rules.moves.test(name))
    .flatMap(({name, args = []}) => {
      const parts = splitAt(':', args);
      const clause = parts[1] ? `${name}(${spell(parts[0]!).trim()})` : name;
      return splitAt(',', parts.at(-1)!).flatMap((item) => {
        const word = item.find(({kind, text}) => kind === 'word' && text !== 'this');
        return word ? {name: word.text, clause, isWhole: item.length === 1} : [];
      });
    });
}

/** `if(big)` and `if(target: big)` decide whether it runs on the GPU, and `if(parallel: big)` does not. */
function conditionOf({clauses}: Pragma): Token[] | undefined {
  return clauses.flatMap(({name, args = []}) => {
    const hasModifier = args[1]?.text === ':';
    return name === 'if' && (!hasModifier || args[0]!.text === clauses[0]!.name)
      ? [args.slice(hasModifier ? 2 : 0)]
      : [];
  })[0];
}

/** The calls that stand for what a directive adds to a kernel's features. */
function markersOf({rules, at, clauses}: Pragma, isOnGpu: boolean): Token[] {
  const features = clauses.filter(
    ({name}, i) => (name === 'atomic' && i === 0) || (isOnGpu && /^(barrier|reduction)$/.test(name)),
  );
  return features.flatMap(({name}) => write(at, `${rules.prefix} ${name}`, '(', ')', ';'));
}

class RegionWriter {
  readonly regions: Region[] = [];
  private readonly byPlace: Map<number, Pragma[]>;

  constructor(
    private readonly tokens: Token[],
    private readonly pragmas: Pragma[],
  ) {
    this.byPlace = groupBy(pragmas, ({before}) => before);
  }

  /** These tokens, with the directives among them rewritten. Those before the first are left to the caller if `isDone`. */
  rewrite(from: number, to: number, isOnGpu: boolean, isDone?: boolean): Token[] {
    const output: Token[] = [];
    for (let i = from; i < to;) {
      const here = isDone && i === from ? [] : (this.byPlace.get(i) ?? []);
      const isLaunch = !isOnGpu && here.some(isCompute);
      const markers = isLaunch ? [] : here.flatMap((pragma) => markersOf(pragma, isOnGpu));
      const end = isLaunch || markers.length > 0 ? endOfStatement(this.tokens, i) : i;
      if (end === i) {
        addAll(output, markers);
        output.push(this.tokens[i++]!);
        continue;
      }
      // The braces keep it one statement, below an `if` or a `for`.
      const needsBraces = /^(\)|else|do)$/.test(this.tokens[i - 1]?.text ?? '');
      if (needsBraces) addAll(output, write(this.tokens[i - 1]!.at, '{'));
      addAll(output, isLaunch ? this.launches(here, i, end) : [...markers, ...this.rewrite(i, end, isOnGpu, true)]);
      if (needsBraces) addAll(output, write(this.tokens[end - 1]!.at, '}'));
      i = end;
    }
    return output;
  }

  /** One loop may have a directive of each dialect, under rival `#if`s. It is a kernel of each. */
  private launches(here: Pragma[], from: number, to: number): Token[] {
    return here.filter(isCompute).flatMap((pragma) => {
      const below = here.slice(here.indexOf(pragma) + 1).filter(({dialect}) => dialect === pragma.dialect);
      const rival = below.findIndex(isCompute);
      return this.launch([pragma, ...(rival < 0 ? below : below.slice(0, rival))], from, to);
    });
  }

  /** `if (big) omp target(grid, block, range, [&] {...}, sum);` */
  private launch(own: Pragma[], from: number, to: number): Token[] {
    const {tokens} = this;
    const [pragma] = own as [Pragma];
    const {at, rules, dialect, names} = pragma;
    const ofDialect = this.pragmas.filter((other) => other.dialect === dialect);
    const all = [...own, ...ofDialect.filter(({before}) => from < before && before < to)];
    const around = ofDialect.filter(
      (other) => rules.data.test(other.names) && other.at <= at && endOfStatement(tokens, other.before) >= to,
    );
    const collapse = clausesOf(own).find(({name}) => name === 'collapse')?.args;
    const isLoop = own.some((one) => rules.loop.test(one.names));
    const rounds = isLoop ? roundsOfLoops(tokens, from, collapse ? Number(collapse.at(-1)?.text) : 1) : [];
    const settings = [extentsOf(rules.grid, clausesOf(all)), extentsOf(rules.block, clausesOf(all)), rounds];
    const moves = [...own, ...around.reverse()].flatMap(movesIn);
    const results = unique(
      all
        .flatMap(movesIn)
        .flatMap(({name, clause, isWhole}) =>
          isWhole && /reduction|from|^copy(out)?$|^map$/.test(clause) ? name : [],
        ),
    );
    const condition = conditionOf(pragma);
    const head = write(
      at,
      ...(condition ? ['if', '(', condition, ')'] : []),
      `${rules.prefix} ${rules.compute.exec(names)![0]}`,
      '(',
      ...settings.flatMap((extents) => [EXTENTS, '(', ...commaSeparated(extents), ')', ',']),
    );
    const lambda = write(at, '[', '&', ']', '{');
    const mappings = uniqueBy(moves, ({name}) => name).map(({name, clause}): [string, string] => [name, clause]);
    this.regions.push({pragmas: own, mappings, start: head[0]!, lambda: lambda[0]!});
    return [
      ...head,
      ...lambda,
      ...own.flatMap((one) => markersOf(one, true)),
      ...this.rewrite(from, to, true, true),
      ...write(tokens[to - 1]!.at, '}', ...results.flatMap((name) => [',', name]), ')', ';'),
    ];
  }
}

/** A region's head is its directives, and the comment above those describes it. */
function describeRegions(regions: Region[], facts: FileFacts, {reader: {stream}, annotator}: FileContext): void {
  const lambdas = facts.declarations.flatMap(({lambdaFunctions = []}) => lambdaFunctions);
  const byStart = groupBy(lambdas, ({span}) => span![0]);
  for (const {pragmas, mappings, start, lambda} of regions) {
    const fn = byStart.get(lambda.at)?.pop();
    const from = stream.tokens.indexOf(start);
    if (!fn) continue;
    fn.doc = annotator.describe({from, to: from + 1}).doc ?? fn.doc;
    fn.head = pragmas.map(({text}) => text).join('\n');
    fn.mappings = mappings;
  }
}

export const lowerRegions: Lowering = (file) => {
  const {tokens} = file;
  const pragmas = findPragmas(file);
  const offload = pragmas.find(
    (pragma) => isCompute(pragma) || pragma.rules.deviceCode.lists.test(pragma.names.replace(/^begin /, '')),
  );
  // Beside CUDA's code, `omp atomic` is for the CPU. In plain C++, another file's region may call it.
  if (!offload && (pragmas.length === 0 || !file.dialect.isHost || tokens.some(({text}) => text === '__device__')))
    return undefined;
  const writer = new RegionWriter(tokens, pragmas);
  return {
    tokens: writer.rewrite(0, tokens.length, false),
    complete(facts, context) {
      describeRegions(writer.regions, facts, context);
      markRoutines(pragmas, facts);
      if (offload && dialectById(facts.dialect).isHost) facts.dialect = offload.dialect.id;
    },
  };
};
