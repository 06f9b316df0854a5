/** Rewrites each compute region of OpenMP or OpenACC as a call that is given a lambda, which is then read as any other. */
import type {Declaration, FileFacts} from '../../../facts/file.js';
import {dialectById} from '../../../libraries/index.js';
import {EXTENTS} from '../../../libraries/recognisers/regions.js';
import {addAll, groupBy} from '../../../model/collections.js';
import type {Token} from '../preprocess/tokens.js';
import type {FileContext} from '../read/context.js';
import {splitAt, write, type Lowering} from './lowering.js';
import {mappingsOf, resultsOf, type Results} from './moves.js';
import {findPragmas, type Clause, type Pragma} from './pragmas.js';
import {markRoutines} from './routines.js';
import {endOfStatement, roundsOfLoops} from './statements.js';

interface Region {
  /** Its own directive, and the others above the same statement. */
  pragmas: Pragma[];
  /** The directives inside its statement. */
  inner: Pragma[];
  mappings: Declaration['mappings'];
  results: Results;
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
  // `gang(32)` on an outer loop and `gang(16)` on an inner one multiply, and on two loops in a row they do not.
  if (wanted.flat().some((name) => sizesOf(name).length > 1)) return [];
  const extents = wanted.map((names) => names.flatMap(sizesOf)[0]);
  // Without the vector's length, the number of workers is no size of a gang.
  return extents[0] ? extents.filter((extent) => extent !== undefined) : [];
}

/** `collapse(2)` and `tile(32, 8)` each share out two nested loops. */
function depthOf(pragmas: Pragma[]): number {
  const {name, args} = clausesOf(pragmas).find((clause) => /^(collapse|tile)$/.test(clause.name)) ?? {};
  return !args ? 1 : name === 'tile' ? splitAt(',', args).length : Number(args.at(-1)?.text);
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
      const below = here
        .slice(here.indexOf(pragma) + 1)
        .filter(({dialect, branch}) => dialect === pragma.dialect && branch === pragma.branch);
      const rival = below.findIndex(isCompute);
      return this.launch([pragma, ...(rival < 0 ? below : below.slice(0, rival))], from, to);
    });
  }

  /** The rounds of the loops that it shares out. Braces around nothing but such a loop make no difference. */
  private rangeOf(own: Pragma[], from: number, to: number): Token[][] {
    if (own.some(({rules, names}) => rules.loop.test(names))) return roundsOfLoops(this.tokens, from, depthOf(own));
    const isOneStatement = this.tokens[from]!.text === '{' && endOfStatement(this.tokens, from + 1) === to - 1;
    return isOneStatement ? this.rangeOf(this.byPlace.get(from + 1) ?? [], from + 1, to - 1) : [];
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
    const settings = [
      extentsOf(rules.grid, clausesOf(all)),
      extentsOf(rules.block, clausesOf(all)),
      this.rangeOf(own, from, to),
    ];
    const results = resultsOf(all, tokens.slice(from, to));
    const condition = conditionOf(pragma);
    const head = write(
      at,
      ...(condition ? ['if', '(', condition, ')'] : []),
      `${rules.prefix} ${rules.compute.exec(names)![0]}`,
      '(',
      ...settings.flatMap((extents) => [EXTENTS, '(', ...commaSeparated(extents), ')', ',']),
    );
    const lambda = write(at, '[', '&', ']', '{');
    const mappings = mappingsOf(all, around.reverse());
    this.regions.push({
      pragmas: own,
      inner: all.slice(own.length),
      mappings,
      results,
      start: head[0]!,
      lambda: lambda[0]!,
    });
    return [
      ...head,
      ...lambda,
      ...own.flatMap((one) => markersOf(one, true)),
      ...this.rewrite(from, to, true, true),
      ...write(tokens[to - 1]!.at, '}', ...[...results.keys()].flatMap((name) => [',', name]), ')', ';'),
    ];
  }
}

/** A region's head is its directives, and the comment above those describes it. */
function describeRegions(regions: Region[], facts: FileFacts, {reader: {stream}, annotator}: FileContext): void {
  const lambdas = facts.declarations.flatMap(({lambdaFunctions = []}) => lambdaFunctions);
  const byStart = groupBy(lambdas, ({span}) => span![0]);
  for (const {pragmas, inner, mappings, results, start, lambda} of regions) {
    const fn = byStart.get(lambda.at)?.pop();
    const from = stream.tokens.indexOf(start);
    if (!fn) continue;
    fn.doc = annotator.describe({from, to: from + 1}).doc ?? fn.doc;
    fn.head = pragmas.map(({text}) => text).join('\n');
    fn.directives = [...pragmas, ...inner].map(({text}) => text);
    fn.mappings = mappings;
    for (const param of fn.params!) param.copiedBack = results.get(param.name);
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
