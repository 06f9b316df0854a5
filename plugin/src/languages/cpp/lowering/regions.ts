/** Rewrites each compute region of OpenMP or OpenACC as a call that is given a lambda, which is then read as any other. */
import {excludes} from '../../../facts/conditions.js';
import type {Declaration, FileFacts} from '../../../facts/file.js';
import {dialectById} from '../../../libraries/index.js';
import {EXTENTS, RIVAL_USE} from '../../../libraries/recognisers/regions.js';
import {addAll, groupBy} from '../../../model/collections.js';
import type {Token} from '../preprocess/tokens.js';
import type {FileContext} from '../read/context.js';
import {after, write, type Lowering, type Preprocessed} from './lowering.js';
import {mappingsOf, resultsOf, type Results} from './moves.js';
import {findPragmas, isForeignOperatorAt, type Pragma} from './pragmas.js';
import {privatesOf} from './privates.js';
import {rivalNamesIn} from './rival-names.js';
import {markRoutines} from './routines.js';
import {blockOf, commaSeparated, conditionsOf, depthOf, gridOf, queueOf} from './settings.js';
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

/** The calls that stand for what a directive adds to a kernel's features. */
function markersOf({rules, at, clauses}: Pragma, isOnGpu: boolean): Token[] {
  const features = clauses.filter(
    ({name}, i) => (name === 'atomic' && i === 0) || (isOnGpu && /^(barrier|reduction)$/.test(name)),
  );
  return features.flatMap(({name}) => write(at, `${rules.prefix} ${name}`, '(', ')', ';'));
}

class RegionWriter {
  private readonly byPlace: Map<number, Pragma[]>;

  private readonly tokens: Token[];

  constructor(
    private readonly file: Preprocessed,
    private readonly pragmas: Pragma[],
    readonly regions: Region[] = [],
  ) {
    this.tokens = file.tokens;
    this.byPlace = groupBy(pragmas, ({before}) => before);
  }

  /** These tokens, with the directives among them rewritten. Those before the first are left to the caller if `isDone`. */
  rewrite(from: number, to: number, region: Pragma | undefined, isDone?: boolean): Token[] {
    const isOnGpu = region !== undefined;
    const output: Token[] = [];
    for (let i = from; i < to;) {
      const written = isDone && i === from ? [] : (this.byPlace.get(i) ?? []);
      const here = region ? written.filter((other) => this.areBuiltTogether(region, other)) : written;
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
      addAll(output, isLaunch ? this.launches(here, i, end) : [...markers, ...this.rewrite(i, end, region, true)]);
      if (needsBraces) addAll(output, write(this.tokens[end - 1]!.at, '}'));
      i = end;
    }
    return output;
  }

  /** A region under `#ifdef GPU` has none of the directives under that `#else`. */
  private areBuiltTogether(a: Pragma, b: Pragma): boolean {
    return !excludes(this.file.conditionAt(a.at), this.file.conditionAt(b.at));
  }

  /** One loop may have a directive of each dialect, under rival `#if`s. It is a kernel of each. */
  private launches(here: Pragma[], from: number, to: number): Token[] {
    const dialects = here.filter(isCompute).map(({dialect}) => dialect);
    // A build with only the other dialect runs this statement on the host, and launches what is inside it.
    const others = this.pragmas.filter(({dialect}) => !dialects.includes(dialect));
    const hasOthers = others.some((other) => from < other.before && other.before < to && isCompute(other));
    const inner = hasOthers ? new RegionWriter(this.file, others, this.regions).rewrite(from, to, undefined, true) : [];
    const own = here.filter(isCompute).flatMap((pragma) => {
      const below = here
        .slice(here.indexOf(pragma) + 1)
        .filter(({dialect, branch}) => dialect === pragma.dialect && branch === pragma.branch);
      const rival = below.findIndex(isCompute);
      return this.launch([pragma, ...(rival < 0 ? below : below.slice(0, rival))], from, to);
    });
    return [...own, ...inner];
  }

  /** The rounds of the loops that it shares out. Braces around nothing but such a loop make no difference. */
  private rangeOf(own: Pragma[], from: number, to: number): Token[][] {
    if (this.tokens[from]!.text === '{' && endOfStatement(this.tokens, from + 1) === to - 1)
      return this.rangeOf(
        [
          ...own,
          ...(this.byPlace.get(from + 1) ?? []).filter(
            (other) => other.dialect === own[0]!.dialect && this.areBuiltTogether(own[0]!, other),
          ),
        ],
        from + 1,
        to - 1,
      );
    // `acc loop seq` shares nothing out.
    if (own.some(({clauses}) => clauses.some(({name}) => name === 'seq'))) return [];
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
    const ofDialect = this.pragmas.filter((other) => other.dialect === dialect && this.areBuiltTogether(pragma, other));
    const all = [...own, ...ofDialect.filter(({before}) => from < before && before < to)].map((one) => ({
      ...one,
      end: endOfStatement(tokens, one.before),
    }));
    const earlier = ofDialect.filter((other) => other.at <= at && this.bearsOn(other, to));
    const around = earlier.filter((other) => rules.data.test(other.names));
    const code = tokens.slice(from, to);
    const rivalNames = rivalNamesIn(code, this.file).map((name) => [name]);
    // `#if A  for (…; i < n; …)  #else  for (…; i < m; …)  #endif`
    const hasRivalLoop = this.file.dropped.some(
      (token) => token.text === 'for' && at < token.at && token.at < code.at(-1)!.at,
    );
    const settings = [gridOf(all), blockOf(all), hasRivalLoop ? [] : this.rangeOf(own, from, to), queueOf(pragma)];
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
      ...this.rewrite(from, to, pragma, true),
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
    tokens: writer.rewrite(0, tokens.length, undefined),
    complete(facts, context) {
      describeRegions(writer.regions, facts, context);
      markRoutines(pragmas, facts);
      if (offload && dialectById(facts.dialect).isHost) facts.dialect = offload.dialect.id;
    },
  };
};
