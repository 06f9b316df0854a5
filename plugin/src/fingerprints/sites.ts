/** The places where host code launches a kernel, or calls a function that leads to a launch, each with the code that feeds it. */
import type {CodeToken} from '../facts/code.js';
import {isMutableReference} from '../facts/types.js';
import {isOnGpu, type Program} from '../link/program.js';
import type {Entity, Unit} from '../meaning/entity.js';
import {append, groupBy, reachable} from '../model/collections.js';
import {isTestPath} from '../model/ids.js';
import {callsThroughFields, launchesThroughVariables, savesForBackward, type Occurrence} from './indirect.js';
import {namesInMacro, type Meanings} from './meanings.js';
import {NOBODY, type OwnedCode} from './owners.js';
import {hashOf} from './pieces.js';
import {Slicer, type HiddenUses} from './slices.js';
import {freeWordsIn, namesAmong} from './words.js';

export interface Site {
  from: Entity;
  runs: Entity;
  line: number;
  hash: string;
  names: string[];
  /** What feeds it with no name in sight: the wrappers that hold the launch itself, and the constructors behind a `*this`. */
  unnamed: Entity[];
}

function findOccurrences(program: Program): Occurrence[] {
  const {launches, edges, reachesOf, resolverOf} = program;
  const isHost = (fn: Entity): boolean => !isOnGpu(fn, program);
  const calls = edges
    .filter(({from, to}) => isHost(from) && isHost(to))
    .flatMap(({from, to, line}) => [to, ...resolverOf(to).overridersOf(to)].map((runs) => ({from, to, runs, line})));
  const indirect = launchesThroughVariables(program);
  const stored = callsThroughFields(program).filter(({from, runs}) => isHost(from) && isHost(runs));
  const callers = groupBy([...calls, ...stored], ({runs}) => runs);
  const leading = reachable(
    [...launches, ...indirect].map(({from}) => from).filter(isHost),
    (fn) => callers.get(fn)?.map(({from}) => from) ?? [],
  );
  const ofCalls = calls.flatMap(({from, to, runs, line}): Occurrence[] => {
    if (!leading.has(runs)) return [];
    const reaches = reachesOf(from).filter(({callees}) => callees.includes(to));
    return reaches.length > 0
      ? reaches.map(({call}) => ({from, runs, line: call.line, at: call.at}))
      : [{from, runs, line}];
  });
  const ofLaunches = launches.flatMap(({from, kernel, call, via}) =>
    isHost(from) ? {from, runs: kernel, line: call.line, at: call.at, via} : [],
  );
  // What a test passes to the product is no change to the product.
  return [
    ...ofLaunches,
    ...indirect,
    ...ofCalls,
    ...[...stored, ...savesForBackward(program)].filter(({runs}) => leading.has(runs)),
  ].filter(({from, runs}) => !isTestPath(from.unit.path) || isTestPath(runs.unit.path));
}

function hiddenUsesFor(fn: Entity, {resolverOf}: Program, meanings: Meanings): HiddenUses {
  const {isDynamic} = fn.dialect.language;
  const macrosIn = (tokens: CodeToken[]): ReturnType<Meanings['macrosBehind']> =>
    isDynamic ? [] : meanings.macrosBehind(freeWordsIn(tokens), fn.unit);
  const changesArguments = ({params = [], body}: Entity): boolean =>
    params.some(({type}, i) => (isDynamic ? body?.locals[i]?.isAssigned : isMutableReference(type)));
  return {
    hiddenWordsIn: (tokens) => macrosIn(tokens).flatMap(namesInMacro),
    hiddenTargetsIn(tokens) {
      const macros = macrosIn(tokens);
      const called = tokens.filter(
        ({kind}, i) => kind === 'word' && tokens[i + 1]?.text === '(' && (!isDynamic || i === 0),
      );
      const setsArguments =
        macros.some(({sets, entity}) => entity!.params?.some(({name}) => sets!.includes(name))) ||
        called.some(({text}) => resolverOf(fn).lookup(text, fn).some(changesArguments));
      const isArgument = (_: CodeToken, i: number): boolean =>
        /^[(,]$/.test(tokens[i - 1]?.text ?? '') && /^[,)]$/.test(tokens[i + 1]?.text ?? '');
      return [...macros.flatMap(({sets}) => sets!), ...(setsArguments ? freeWordsIn(tokens.filter(isArgument)) : [])];
    },
  };
}

/** An op that is bound to a lambda has no code of its own, so that of its block counts. */
function holderOf(from: Entity): Entity | undefined {
  const isAround = ({name, span, lines}: Entity): boolean =>
    !name && !!span && lines[0] <= from.line && from.line <= lines[1];
  return from.span || !from.name ? from : from.unit.entities.find(isAround);
}

const passesObject = (tokens: CodeToken[]): boolean =>
  tokens.some(({text}, i) => text === 'this' && tokens[i - 1]?.text === '*');
const constructorsAround = ({owner}: Entity): Entity[] => owner?.members?.filter(({name}) => name === owner.name) ?? [];

function sitesIn(
  from: Entity,
  occurrences: Occurrence[],
  code: OwnedCode,
  program: Program,
  meanings: Meanings,
): Site[] {
  const holder = holderOf(from);
  const {span} = holder ?? {};
  const own = code.statements.filter(({tokens}) =>
    span ? tokens.some(({at}) => at >= span[0] && at <= span[1]) : holder && code.ownersAt(tokens[0]!.at) === NOBODY,
  );
  const slicer = holder && new Slicer(holder, own, hiddenUsesFor(holder, program, meanings));
  const isHostCode = ({at}: CodeToken): boolean =>
    !code.ownersAt(at).some((owner) => owner !== from && isOnGpu(owner, program));
  return Array.from(
    groupBy(occurrences, ({runs}) => runs),
    ([runs, same]) => {
      const calls = same.flatMap((occurrence) => slicer?.holding(occurrence) ?? []);
      const tokens = calls.length > 0 ? slicer!.feeding(calls).filter(isHostCode) : [];
      return {
        from,
        runs,
        line: Math.min(...same.map(({line}) => line)),
        // A callee's new name is a change of its own.
        hash: hashOf(tokens.filter(({text}) => text !== runs.name)),
        names: namesAmong(tokens, from.dialect.language.separator),
        unnamed: [...same.flatMap(({via}) => via ?? []), ...(passesObject(tokens) ? constructorsAround(from) : [])],
      };
    },
  ).sort((a, b) => a.line - b.line);
}

/** By their files. Each is worked out when its file's code is at hand. */
export function findSites(program: Program, meanings: Meanings, codeOf: (unit: Unit) => OwnedCode): Site[] {
  const byUnit = new Map<Unit, Occurrence[]>();
  for (const occurrence of findOccurrences(program)) append(byUnit, occurrence.from.unit, occurrence);
  return program.units.flatMap((unit) => {
    const code = byUnit.has(unit) ? codeOf(unit) : undefined;
    return [...groupBy(byUnit.get(unit) ?? [], ({from}) => from)].flatMap(([from, own]) =>
      sitesIn(from, own, code!, program, meanings),
    );
  });
}
