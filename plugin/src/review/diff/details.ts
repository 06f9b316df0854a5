/** The ways in which one symbol differs between two models. */
import {splitName} from '../../model/ids.js';
import type {ModelSymbol} from '../../model/types.js';
import {changesCode, differenceOf, type ChangeKind, type Detail} from './change.js';
import {compareMeanings} from './code.js';
import {isTuner} from './graph.js';
import {compareInstances, compareLaunches} from './launches.js';
import {compareChecks} from './refusals.js';
import {compareResources} from './resources.js';
import type {Sides} from './side.js';
import {compareSignatures} from './signatures.js';
import {compareCalls} from './ways.js';

/** A fact counts if both sides know it. */
function featuresOf({uses = [], axes = [], sharedBytes}: ModelSymbol, other: ModelSymbol): string[] {
  return [
    ...uses,
    ...(other.axes ? axes : []).map((axis) => `${axis} axis`),
    sharedBytes === undefined || other.sharedBytes === undefined ? '' : `${sharedBytes} shared bytes`,
  ];
}

function docsOf({doc, params = [], returns}: ModelSymbol): string[] {
  const described = params.flatMap((param) =>
    (param.doc ?? param.direction) ? [param.direction, param.doc?.text] : [],
  );
  return [[doc?.text, ...described, returns?.doc?.text].join('')];
}

/** Two loops may swap their pragmas, so the list is compared whole if it has the same items. */
function compareDirectives(before: ModelSymbol, after: ModelSymbol): Detail[] {
  const [one, other] = [before, after].map(({directives = [], condition}) => [
    ...(condition ? [`under ${condition}`] : []),
    ...directives,
  ]) as [string[], string[]];
  const [found] = differenceOf('directives', one, other);
  return found ? [found] : differenceOf('directives', [one.join('; ')], [other.join('; ')]);
}

/** Whether only an autotuner's settings differ above the same code. */
function isRetuned(before: ModelSymbol, after: ModelSymbol, {old, current}: Sides): boolean {
  const others = ({directives = [], condition}: ModelSymbol): string =>
    `${condition} ${directives.filter((line) => !isTuner(line))}`;
  const code = old.codeOf(before);
  return (
    !!code &&
    code === current.codeOf(after) &&
    others(before) === others(after) &&
    `${before.directives}` !== `${after.directives}`
  );
}

/** `from photo import blur` fails once `__init__.py` no longer imports `blur`. One that moves or is renamed is told by that. */
function lostExports(before: ModelSymbol, after: ModelSymbol, {old, current, compares}: Sides): Detail[] {
  const [was, is] = [old.graph.pieceOf(before), current.graph.pieceOf(after)];
  if (!compares('pieces') || !was?.public || !is || before.id !== after.id) return [];
  return differenceOf('exports', was.exports?.filter((name) => !is.exports?.includes(name)) ?? [], []);
}

export function detailsOf(before: ModelSymbol, after: ModelSymbol, sides: Sides): Detail[] {
  const {old, current, compares} = sides;
  const both = (what: ChangeKind, itemsOf: (symbol: ModelSymbol, other: ModelSymbol) => string[]): Detail[] =>
    differenceOf(what, itemsOf(before, after), itemsOf(after, before));
  const [was, is] = [old.graph.pieceOf(before)?.hash, current.graph.pieceOf(after)?.hash];
  const hasBodyHash = after.kind === 'function' || compares('value hashes');
  const body = hasBodyHash ? both('body', ({bodyHash = ''}) => [bodyHash]) : [];
  // The order of fields is their layout, and that of enumerators their values.
  const [oldMembers, newMembers] = [old.membersOf(before), current.membersOf(after)];
  const orderOf = (ours: string[], theirs: string[]): string =>
    ours.filter((member) => theirs.includes(member)).join(', ');
  const launches = compareLaunches(before, after, sides);
  const directives = compares('directives') ? compareDirectives(before, after) : [];
  const hasNewTuning = isRetuned(before, after, sides);
  const found = [
    ...both('renamed', ({name}) => [splitName(name)[1]]),
    ...both('moved', ({name, file}) => [splitName(name)[0] || 'global scope', file]),
    ...lostExports(before, after, sides),
    ...compareSignatures(before, after, current.dialectOf(after)),
    ...both('signature', ({op}) => [op?.schema ?? '']),
    ...launches,
    ...compareInstances(before, after, sides),
    ...compareResources(before, after, sides),
    ...(!hasNewTuning
      ? directives
      : launches.length > 0
        ? []
        : directives.map((one): Detail => ({...one, what: 'launch'}))),
    ...(compares('facts') ? both('features', featuresOf) : []),
    ...differenceOf(
      'value',
      [before.value ?? '', orderOf(oldMembers, newMembers)],
      [after.value ?? '', orderOf(newMembers, oldMembers)],
    ),
  ];
  // Where its own tokens are the same, a macro beneath it has changed, and that is a change of its own.
  const isBeneath = !!was && was === is;
  // Its tokens differ, and nothing that was found above accounts for that.
  const isUntold = !!was && !!is && was !== is && !hasNewTuning && !changesCode({what: found.map(({what}) => what)});
  return [
    ...found,
    ...(isUntold ? [{what: 'body' as const, before: '', after: ''}] : isBeneath ? [] : body),
    ...(compares('pieces') && !found.some(({what}) => what === 'instances')
      ? compareMeanings(before, after, sides)
      : []),
    ...(was && is && was !== is ? compareCalls(before, after, sides) : []),
    ...(was === is ? [] : compareChecks(before, after, sides)),
    // An earlier release read comments otherwise.
    ...(compares('pieces') ? both('docs', docsOf) : []),
  ];
}
