/** What has changed between two models. */
import {compareText, unique, uniqueBy} from '../../model/collections.js';
import {splitName} from '../../model/ids.js';
import type {Aspect, LoadedModel} from '../../model/migrations.js';
import {isDeviceFunction} from '../../model/reference.js';
import type {Diagnostic, Model, ModelSymbol} from '../../model/types.js';
import {differenceOf, subjectOf, toPlace, type Change, type ChangeKind, type Detail} from './change.js';
import {compareInstances, compareLaunches, type Sides} from './launches.js';
import {matchSymbols} from './match.js';
import {compareResources} from './resources.js';
import {Side} from './side.js';
import {compareSignatures, isBreaking} from './signatures.js';

const ROLE_ORDER = ['kernel', 'device', 'host-device', 'host', undefined];
/** The kinds of change that alter what is compiled. */
const COMPILED = new Set<ChangeKind>(['added', 'removed', 'signature', 'directives', 'value', 'body']);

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

function detailsOf(before: ModelSymbol, after: ModelSymbol, sides: Sides): Detail[] {
  const {old, current, compares} = sides;
  const both = (what: ChangeKind, itemsOf: (symbol: ModelSymbol, other: ModelSymbol) => string[]): Detail[] =>
    differenceOf(what, itemsOf(before, after), itemsOf(after, before));
  const body =
    after.kind === 'function' || compares('value hashes') ? both('body', ({bodyHash = ''}) => [bodyHash]) : [];
  // The order of fields is their layout, and that of enumerators their values.
  const [oldMembers, newMembers] = [old.membersOf(before), current.membersOf(after)];
  const orderOf = (ours: string[], theirs: string[]): string =>
    ours.filter((member) => theirs.includes(member)).join(', ');
  return [
    ...both('renamed', ({name}) => [splitName(name)[1]]),
    ...both('moved', ({name, file}) => [splitName(name)[0] || 'global scope', file]),
    ...compareSignatures(before, after, current.dialectOf(after)),
    ...compareLaunches(before, after, sides),
    ...compareInstances(before, after, sides),
    ...compareResources(before, after, sides),
    ...(compares('directives') ? compareDirectives(before, after) : []),
    ...(compares('facts') || body.length > 0 ? both('features', featuresOf) : []),
    ...differenceOf(
      'value',
      [before.value ?? '', orderOf(oldMembers, newMembers)],
      [after.value ?? '', orderOf(newMembers, oldMembers)],
    ),
    ...body,
    ...both('docs', docsOf),
  ];
}

function compare(before: ModelSymbol, after: ModelSymbol, sides: Sides): Change[] {
  const found = detailsOf(before, after, sides);
  if (found.length === 0) return [];
  return [
    {
      before: toPlace(before),
      after: toPlace(after),
      what: unique(found.map(({what}) => what)),
      breaking: isBreaking(before, after, sides.current.dialectOf(after)) || undefined,
      details: found.filter(({what}) => what !== 'body' && what !== 'docs'),
    },
  ];
}

/** Adds the kernels and the ops that a change reaches. What is gone reached its kernels in the old model. */
function withReach(change: Change, {old, current, successors}: Sides, lasting: Set<string>): Change {
  const {before, after, what} = change;
  const isCompiled = what.some((kind) => COMPILED.has(kind));
  const now = isCompiled && after ? current.kernelsReaching(current.symbols.get(after.id)!) : [];
  const then = (isCompiled && before ? old.kernelsReaching(old.symbols.get(before.id)!) : []).flatMap(
    ({id, through}) => {
      const kernel = successors.get(id);
      return kernel ? {...toPlace(kernel), through} : [];
    },
  );
  // A new kernel is listed as new, and is not affected by the helpers that come with it.
  const affects = uniqueBy([...now, ...then], ({id}) => id).filter(({id}) => lasting.has(id));
  const kernels = [...(after?.role === 'kernel' && `${what}` !== 'docs' ? [after] : []), ...affects];
  const ops = unique(kernels.flatMap(({id}) => current.opsLaunching(id))).sort();
  return {
    ...change,
    affects: affects.length > 0 ? affects : undefined,
    untraced: (isCompiled && before && after && isDeviceFunction(after) && now.length + then.length === 0) || undefined,
    ops: ops.length > 0 ? ops : undefined,
  };
}

/** The files and folders that either side skipped, whose symbols can't be compared. */
export function skippedIn(before: Model, after: Model): Diagnostic[] {
  const skipped = [...after.diagnostics, ...before.diagnostics].filter(({rule}) => rule === 'skipped-file');
  return uniqueBy(skipped, ({file}) => file);
}

/** Whether a model with fewer kinds of kernels has this symbol otherwise or not at all, though its code is the same. */
function isReadAnew(symbol: ModelSymbol, earlier: ModelSymbol | undefined, {old, current}: Sides): boolean {
  const oldDialect = old.dialects.get(symbol.file);
  const isNewKind =
    (symbol.through ?? symbol.op) !== undefined ||
    /-(kernel|lambda)(-\d+)?$/.test(symbol.id) ||
    symbol.file.endsWith('.opencl') ||
    (oldDialect !== undefined && oldDialect !== current.dialects.get(symbol.file));
  return earlier ? earlier.bodyHash === symbol.bodyHash && (isNewKind || earlier.role !== symbol.role) : isNewKind;
}

/** What has changed among the symbols that have an entry on a page or that a kernel rests on, kernels first. */
export function diffModels(before: LoadedModel, after: LoadedModel): Change[] {
  const matches = matchSymbols(before, after);
  const matched = new Set(matches.values());
  const [old, current] = [new Side(before), new Side(after)];
  const compares = (aspect: Aspect): boolean =>
    ![before, after].some(({notComparable}) => notComparable?.includes(aspect));
  const sides = {old, current, compares, successors: new Map([...matches].map(([{id}, match]) => [id, match]))};
  const isOutdated = !compares('kernel kinds') && !after.notComparable;
  const lasting = new Set([...matched].map(({id}) => id));
  const skipped = skippedIn(before, after);
  const needed = new Set([...before.symbols, ...after.symbols].flatMap(({dependsOn = []}) => dependsOn));
  const counts = ({id, url, file}: ModelSymbol): boolean =>
    (url !== undefined || needed.has(id)) && !skipped.some((other) => `${file}/`.startsWith(`${other.file}/`));
  const changes = [
    ...before.symbols.flatMap((symbol): Change[] => {
      const match = matches.get(symbol);
      if (!counts(symbol) && !(match && counts(match))) return [];
      if (match) return isOutdated && isReadAnew(match, symbol, sides) ? [] : compare(symbol, match, sides);
      return [{before: toPlace(symbol), what: ['removed'], breaking: true}];
    }),
    ...after.symbols
      .filter(
        (symbol) => counts(symbol) && !matched.has(symbol) && !(isOutdated && isReadAnew(symbol, undefined, sides)),
      )
      .map((symbol): Change => ({after: toPlace(symbol), what: ['added']})),
  ];
  // A class that comes, goes or moves takes its members with it.
  const keyOf = (change: Change, name: string): string => `${change.what} ${subjectOf(change).file} ${name}`;
  const owners = new Set(
    changes
      .filter((change) => /^(class|enum) (added|removed|moved)$/.test(`${subjectOf(change).kind} ${change.what}`))
      .map((change) => keyOf(change, subjectOf(change).name)),
  );
  return changes
    .filter(
      (change) =>
        subjectOf(change).role === 'kernel' || !owners.has(keyOf(change, splitName(subjectOf(change).name)[0])),
    )
    .map((change) => withReach(change, sides, lasting))
    .sort((one, other) => {
      const [a, b] = [subjectOf(one), subjectOf(other)];
      return ROLE_ORDER.indexOf(a.role) - ROLE_ORDER.indexOf(b.role) || compareText(a.file, b.file) || a.line - b.line;
    });
}
