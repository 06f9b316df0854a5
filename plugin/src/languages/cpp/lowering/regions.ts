/** Rewrites each compute region of OpenMP or OpenACC as a call that is given a lambda, which is then read as any other. */
import type {Declaration, FileFacts} from '../../../facts/file.js';
import {dialectById} from '../../../libraries/index.js';
import {EXTENTS, RIVAL_USE} from '../../../libraries/recognisers/regions.js';
import {addAll, groupBy} from '../../../model/collections.js';
import {spell, type Token} from '../preprocess/tokens.js';
import type {FileContext} from '../read/context.js';
import {after, splitAt, write, type Lowering, type Preprocessed} from './lowering.js';
import {mappingsOf, resultsOf, type Results} from './moves.js';
import {findPragmas, isForeignOperatorAt, type Clause, type Pragma} from './pragmas.js';
import {privatesOf} from './privates.js';
import {rivalNamesIn} from './rival-names.js';
import {markRoutines} from './routines.js';
import {endOfBlock, endOfStatement, roundsOfLoops} from './statements.js';

interface Region {
  /** Its own directive, and the others above the same statement. */
  pragmas: Pragma[];
  /** The directives inside its statement. */
  inner: Pragma[];
  mappings: Declaration['mappings'];
  results: Results;
  privates: string[];
  /** The first token that was written for it, and the first of its lambda. */
  start: Token;
  lambda: Token;
}

const isCompute = ({rules, names, text}: Pragma): boolean => rules.compute.test(names) && !rules.staysOnHost.test(text);
const clausesOf = (pragmas: Pragma[]): Clause[] => pragmas.flatMap(({clauses}) => clauses);

function commaSeparated(parts: Token[][]): (string | Token[])[] {
  return parts.flatMap((part, i) => (i > 0 ? [',', [{...part[0]!, hasSpace: true}, ...part.slice(1)]] : [part]));
}

/** The sizes in `num_teams(8 : 64)`, `num_gangs(4, 8)` and `gang(num: 32, static: 1)`. */
function sizesIn({args = []}: Clause): Token[][] {
  return splitAt(',', args).flatMap((item) => {
    const parts = item.some(({text}) => text === '?') ? [item] : splitAt(':', item);
    const isSize = parts.at(-1)!.length > 0 && !(parts[1] && /^(static|dim)$/.test(item[0]!.text));
    return isSize ? [parts.at(-1)!] : [];
  });
}

function extentsOf(wanted: string[][], pragmas: Pragma[]): Token[][] {
  const named = (name: string): Clause[] => clausesOf(pragmas).filter((clause) => clause.name === name);
  const sizesOf = (name: string): Token[][][] =>
    named(name)
      .map(sizesIn)
      .filter(({length}) => length > 0);
  // `gang(32)` on an outer loop and `gang(16)` on an inner one multiply, and on two loops in a row they do not.
  if (wanted.flat().some((name) => sizesOf(name).length > 1)) return [write(pragmas[0]!.at, 'set on several loops')];
  const given = wanted.map((names) => names.flatMap(sizesOf)[0]);
  if (!given.some(Boolean)) return [];
  // `num_workers(4)` leaves the vector's length open, and `worker vector_length(32)` the number of workers.
  const isOpen = (i: number): boolean => i === 0 || wanted[i]!.flatMap(named).length > 0;
  return given.flatMap((sizes, i) => sizes ?? (isOpen(i) ? [write(pragmas[0]!.at, "compiler's choice")] : []));
}

/** `num_threads(64) thread_limit(32)` gives a team 32 threads. */
function blockOf(pragmas: Pragma[]): Token[][] {
  const [{rules, at}] = pragmas as [Pragma];
  // Of two `parallel` regions in one team, only one may have a `num_threads`.
  const forks = pragmas.filter(({clauses}) => clauses.some(({name}) => name === 'parallel'));
  const isSized = ({name}: Clause): boolean => name !== rules.blockLimit && rules.block.flat().includes(name);
  if (forks.length > 1 && clausesOf(forks).some(isSized)) return [];
  const block = extentsOf(rules.block, pragmas);
  const [limit] = rules.blockLimit ? extentsOf([[rules.blockLimit]], pragmas) : [];
  const call = write(at, 'min', '(').map((token) => ({...token, hasSpace: false}));
  return limit && block[0] && spell(limit) !== spell(block[0])
    ? [write(at, call, ...commaSeparated([block[0], limit]), ')')]
    : block;
}

/** The queue in `async(2)`. */
function queueOf({rules: {queue}, clauses, at}: Pragma): Token[][] {
  const clause = clauses.find(({name}) => name === queue?.clause);
  return clause ? [clause.args?.length ? clause.args : write(at, queue!.byDefault)] : [];
}

/** `collapse(2)` and `tile(32, 8)` each share out two nested loops. */
function depthOf(pragmas: Pragma[]): number {
  const {name, args} = clausesOf(pragmas).find((clause) => /^(collapse|tile)$/.test(clause.name)) ?? {};
  return !args ? 1 : name === 'tile' ? splitAt(',', args).length : Number(args.at(-1)?.text);
}

/** `if(big)`, `if(target: big)` and `self(small)` decide whether it runs on the GPU, and `if(parallel: big)` does not. */
function conditionsOf({rules, clauses, at}: Pragma): Token[][] {
  return clauses.flatMap(({name, args = []}) => {
    if (name === rules.hostClause) return [write(at, '!', '(', args, ')')];
    const hasModifier = args[1]?.text === ':';
    return name === 'if' && (!hasModifier || args[0]!.text === clauses[0]!.name)
      ? [args.slice(hasModifier ? 2 : 0)]
      : [];
  });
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

  private readonly tokens: Token[];

  constructor(
    private readonly file: Preprocessed,
    private readonly pragmas: Pragma[],
  ) {
    this.tokens = file.tokens;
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
        if (isForeignOperatorAt(this.tokens, i)) i = after(this.tokens, i + 1);
        else output.push(this.tokens[i++]!);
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
    if (this.tokens[from]!.text === '{' && endOfStatement(this.tokens, from + 1) === to - 1)
      return this.rangeOf([...own, ...(this.byPlace.get(from + 1) ?? [])], from + 1, to - 1);
    return own.some(({rules, names}) => rules.loop.test(names)) ? roundsOfLoops(this.tokens, from, depthOf(own)) : [];
  }

  /** Whether a data directive above a region bears on it. An `exit data` may do so from inside a branch. */
  private bearsOn({rules, names, before}: Pragma, to: number): boolean {
    if (rules.data.test(names)) return endOfStatement(this.tokens, before) >= to;
    return rules.enters.test(names) ? endOfBlock(this.tokens, before) >= to : rules.exits.test(names);
  }

  /** `if (big) omp target(grid, block, range, queue, [&] {...}, sum);` */
  private launch(own: Pragma[], from: number, to: number): Token[] {
    const {tokens} = this;
    const [pragma] = own as [Pragma];
    const {at, rules, dialect, names} = pragma;
    const ofDialect = this.pragmas.filter((other) => other.dialect === dialect);
    const all = [...own, ...ofDialect.filter(({before}) => from < before && before < to)];
    const earlier = ofDialect.filter((other) => other.at <= at && this.bearsOn(other, to));
    const around = earlier.filter((other) => rules.data.test(other.names));
    const code = tokens.slice(from, to);
    const rivalNames = rivalNamesIn(code, this.file).map((name) => [name]);
    // `#if A  for (…; i < n; …)  #else  for (…; i < m; …)  #endif`
    const hasRivalLoop = this.file.dropped.some(
      (token) => token.text === 'for' && at < token.at && token.at < code.at(-1)!.at,
    );
    const settings = [
      extentsOf(rules.grid, all),
      blockOf(all),
      hasRivalLoop ? [] : this.rangeOf(own, from, to),
      queueOf(pragma),
    ];
    const results = resultsOf(all, around, code);
    const head = write(
      at,
      ...conditionsOf(pragma).flatMap((condition) => ['if', '(', condition, ')']),
      `${rules.prefix} ${rules.compute.exec(names)![0]}`,
      '(',
      ...settings.flatMap((extents) => [EXTENTS, '(', ...commaSeparated(extents), ')', ',']),
    );
    const lambda = write(at, '[', '&', ']', '{');
    const mappings = mappingsOf(all, earlier);
    this.regions.push({
      pragmas: own,
      inner: all.slice(own.length),
      mappings,
      results,
      privates: privatesOf(all, tokens, {from, to}),
      start: head[0]!,
      lambda: lambda[0]!,
    });
    return [
      ...head,
      ...lambda,
      ...own.flatMap((one) => markersOf(one, true)),
      ...(rivalNames.length > 0 ? write(at, RIVAL_USE, '(', ...commaSeparated(rivalNames), ')', ';') : []),
      ...this.rewrite(from, to, true, true),
      ...write(tokens[to - 1]!.at, '}', ...[...results.keys()].flatMap((name) => [',', name]), ')', ';'),
    ];
  }
}

/** A region's head is its directives, and the comment above those describes it. */
function describeRegions(regions: Region[], facts: FileFacts, {reader: {stream}, annotator}: FileContext): void {
  const lambdas = facts.declarations.flatMap(({lambdaFunctions = []}) => lambdaFunctions);
  const byStart = groupBy(lambdas, ({span}) => span![0]);
  for (const {pragmas, inner, mappings, results, privates, start, lambda} of regions) {
    const fn = byStart.get(lambda.at)?.pop();
    const from = stream.tokens.indexOf(start);
    if (!fn) continue;
    fn.doc = annotator.describe({from, to: from + 1}).doc ?? fn.doc;
    fn.head = pragmas.map(({text}) => text).join('\n');
    fn.directives = [...pragmas, ...inner].map(({text}) => text);
    fn.mappings = mappings;
    fn.privates = privates;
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
  const writer = new RegionWriter(file, pragmas);
  return {
    tokens: writer.rewrite(0, tokens.length, false),
    complete(facts, context) {
      describeRegions(writer.regions, facts, context);
      markRoutines(pragmas, facts);
      if (offload && dialectById(facts.dialect).isHost) facts.dialect = offload.dialect.id;
    },
  };
};
