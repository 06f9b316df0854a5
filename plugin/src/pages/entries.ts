import {groupBy, orNone, uniqueBy} from '../model/collections.js';
import {partsOfDoc, plainText} from '../model/doc.js';
import type {CallEdge} from '../model/reference-index.js';
import {shownFieldsOf, unnumberedTitleOf, type RefFile, type RefSymbol} from '../model/reference.js';
import {toClassRelations} from './class-relations.js';
import {argumentsOf} from './classes.js';
import {toLinkList, type PageContext} from './context.js';
import {textOfLines} from './examples.js';
import {toGapLines} from './gaps.js';
import {drawKernel} from './graphs.js';
import {toKernelFacts, toUses} from './kernel-facts.js';
import {kernelsOfDeclaration, toMethodRuns} from './method-runs.js';
import {toOpRelations} from './ops.js';
import {toPaths} from './paths.js';
import type {Entry, LinkList, LinkTo, OpenCalls, ParamRow, ValueRow} from './props.js';
import {toRuns} from './runs.js';
import {linkCode} from './signatures.js';

/** In characters, with those of its parameters. */
const LONGEST_OPEN_DESCRIPTION = 600;
const MAX_USERS = 8;
const MAX_CALLEES = 10;
const MOST_UNFOLDED_SYMBOLS = 300;
const MAX_LAMBDA_LINES = 10;
/** A lambda is shown from the start of its statement, if that is this close. */
const MAX_LEAD_LINES = 3;

export function labelOf({kind, role, classKey, op}: RefSymbol): string {
  if (op) return 'op';
  return kind === 'function' ? role! : (classKey ?? kind);
}

export function isValue({kind}: RefSymbol): boolean {
  return kind !== 'function' && kind !== 'class' && kind !== 'enum';
}

/** Whether a comment describes a parameter that the signature has no word of. Python's `**options` may take any. */
function isStray(name: string, {signature = ''}: RefSymbol): true | undefined {
  return (
    (/^\w+$/.test(name) && !/\*\*\w+\s*[:)]|\.\.\./.test(signature) && !signature.split(/\W+/).includes(name)) ||
    undefined
  );
}

/** `written` is the declaration whose signature is shown, which may call the parameters otherwise. */
function toParamRows(fn: RefSymbol, written: RefSymbol, context: PageContext): ParamRow[] {
  const described = fn.doc?.params ?? [];
  const {takesGlobals} = context.index.dialectOf(fn);
  const rows = (fn.params ?? []).map(({name, access, inferredType, attributes, default: byDefault}, i): ParamRow => {
    const {direction, body} = described.find((param) => param.name === name) ?? {};
    // Other dialects have a parameter's attributes in the signature.
    const passing =
      takesGlobals && attributes ? attributes + (byDefault ? `, by default ${byDefault}` : '') : undefined;
    return {
      names: [written.params?.[i]?.name || name],
      direction,
      doc: context.prose(body),
      access,
      inferredType,
      passing,
    };
  });
  // What an author wrote about a parameter that is gone is still shown.
  const strays = described
    .filter(({name}) => !fn.params?.some((param) => param.name === name))
    .map(({name, direction, body}): ParamRow => ({
      names: [name],
      direction,
      doc: context.prose(body),
      isStray: fn.kind === 'function' ? isStray(name, fn) : undefined,
    }));
  return mergeRows([...rows, ...strays]);
}

/** A struct's pointers, and those of its other fields that have a comment. */
function toFieldRows(fn: RefSymbol, context: PageContext): [string, ParamRow[]][] {
  return (fn.params ?? []).flatMap((param): [string, ParamRow[]][] => {
    const rows = shownFieldsOf(param).map(({name: field, symbol, access}): ParamRow => ({
      names: [field],
      access,
      doc: symbol === undefined ? undefined : context.prose(context.index.symbol(symbol).doc?.body),
    }));
    // `int rows, columns; // The size.` gives both one comment.
    const merged = mergeRows(rows, true);
    return merged.length > 0 ? [[param.name, merged]] : [];
  });
}

/** A kernel class's work is often in its other methods, which have the same template parameters. */
function toOpenCalls(fn: RefSymbol, here: RefFile | undefined, context: PageContext): OpenCalls[] {
  const home = context.index.fileOf(fn);
  const isClass = fn.role === 'kernel' && fn.owner !== undefined;
  const parts = isClass ? [...context.reachedFrom(fn)].filter(({owner}) => owner === fn.owner) : [];
  const openCalls = uniqueBy(
    [fn, ...parts].flatMap((part) => part.openCalls ?? []),
    ({name}) => name,
  );
  return [...groupBy(openCalls, ({param}) => param)].map(([param, calls]) => ({
    param,
    names: calls.map(({name}) => name),
    passed: context.linksTo(context.index.symbolsAt(calls[0]!.passed), home, here),
  }));
}

/** Rows only for what there is to say. Those with no description and the same facts share one. */
function mergeRows(rows: ParamRow[], sharesDocs?: boolean): ParamRow[] {
  const telling = rows.filter(
    ({names, doc, direction, access, inferredType, passing}) =>
      names[0] && (doc ?? direction ?? access ?? inferredType ?? passing),
  );
  const alike = groupBy(telling, ({names, ...facts}) => (facts.doc && !sharesDocs ? names : JSON.stringify(facts)));
  return [...alike.values()].map((group) => ({...group[0]!, names: group.flatMap(({names}) => names)}));
}

function toRelations(
  symbol: RefSymbol,
  fn: RefSymbol,
  here: RefFile | undefined,
  hasRuns: boolean,
  context: PageContext,
): [string, LinkList][] {
  const {index} = context;
  const home = here ?? index.fileOf(symbol);
  const linkToHome = (other: RefSymbol): LinkTo => ({
    ...context.linkToFile(index.fileOf(other)),
    href: context.hrefOf(other),
  });
  const list = (symbols: RefSymbol[]): LinkList => context.linksTo(symbols, home, here);
  const behind = kernelsOfDeclaration(symbol, context).filter(([, {links}]) => links.length > 0);
  if (symbol.definitions)
    return [...behind, ['Defined in', {links: index.symbolsAt(symbol.definitions).map(linkToHome)}]];
  const [outgoing, incoming] = fn.op?.isRegistration ? [[], []] : [index.callsFrom(fn), index.callsTo(fn)];
  const plain = ({isAmbiguous, isReference}: CallEdge): boolean => !isAmbiguous && !isReference;
  const isBinding = (from: RefSymbol): boolean =>
    !from.name && incoming.some((edge) => edge.from.op && edge.from.file === from.file);
  const launchers = new Set(index.launchesOf(fn).map(({from}) => from));
  const called = outgoing.filter(plain).map(({to}) => to);
  const choices = groupBy(
    outgoing.filter(({isAmbiguous}) => isAmbiguous),
    ({to}) => to.name,
  );
  // A binding or a launch names a function too, and has a row of its own.
  const others = incoming.filter(
    (edge) => !plain(edge) && !launchers.has(edge.from) && !(edge.isReference && isBinding(edge.from)),
  );
  const reaching = context.kernelsReaching.get(fn) ?? [];
  const isCaller = (kernel: RefSymbol): boolean => incoming.some(({from}) => from === kernel);
  const relations: [string, LinkList][] = [
    ...behind,
    ...(fn.kind === 'class' ? toClassRelations(fn, here, context) : []),
    ...(fn.op ? toOpRelations(fn, here, context) : []),
    ['Class', list(fn.role === 'kernel' && index.ownerOf(fn)?.kind === 'class' ? [index.ownerOf(fn)!] : [])],
    ['Launches', list(hasRuns ? [] : index.launchesFrom(fn).flatMap(({kernel}) => (kernel === fn ? [] : kernel)))],
    ['Calls', context.linksTo(called, home, here, MAX_CALLEES)],
    [
      'May call',
      list(
        [...choices.values()].flatMap((edges) =>
          edges.length === 1 && !called.includes(edges[0]!.to) ? edges[0]!.to : [],
        ),
      ),
    ],
    ...[...choices.values()]
      .filter(({length}) => length > 1)
      .map((edges): [string, LinkList] => [
        edges[0]!.isReference ? 'Passes on one of' : 'Calls one of',
        list(edges.map(({to}) => to)),
      ]),
    ['Passes on', list(outgoing.filter(({isReference, isAmbiguous}) => isReference && !isAmbiguous).map(({to}) => to))],
    ['Called by', list(incoming.filter(plain).map(({from}) => from))],
    [
      fn.role === 'kernel' && others.every(({isReference}) => isReference) ? 'Named by' : 'May be called by',
      list(others.map(({from}) => from)),
    ],
    ['Reached from kernels', list(reaching.every(isCaller) ? [] : reaching)],
    [
      'Twins',
      {
        links: index
          .symbolsAt(fn.kernel?.twins)
          .map((twin) => ({...context.linkTo(twin, here), note: index.dialectOf(twin).label})),
      },
    ],
    [
      'Declared in',
      toLinkList(
        index
          .symbolsAt(fn.declarations)
          .filter(({file}) => file !== fn.file)
          .map(linkToHome),
        MAX_USERS,
      ),
    ],
    ['Host names', toLinkList(fn.aliases?.map((text) => ({text})) ?? [])],
    ['Guides', toLinkList(context.host.guides.get(fn) ?? [])],
  ];
  return relations.filter(([, {links}]) => links.length > 0);
}

export function toValueRow(symbol: RefSymbol, here: RefFile | undefined, context: PageContext): ValueRow {
  const {anchor, name, line, kind, params, type, value, space, visibility, condition} = symbol;
  const {index} = context;
  const shown = index.definitionOf(symbol);
  const users = context.users.get(shown);
  return {
    anchor: here && anchor,
    name: params ? `${name}(${params.map((param) => param.name).join(', ')})` : name,
    line,
    labels: orNone(
      [kind === 'macro' ? kind : undefined, kind === 'alias' ? 'type' : undefined, space, visibility].filter(
        (label) => label !== undefined,
      ),
    ),
    type: type ? linkCode(type, symbol, here, context) : undefined,
    value: value || undefined,
    doc: context.prose(
      shown.doc && [
        ...shown.doc.body,
        ...(shown.doc.params ?? []).map(({name: param, body}) => ({
          type: 'aside' as const,
          label: param,
          children: body,
        })),
        ...(shown.doc.returns ?? []),
      ],
    ),
    condition: condition === index.ownerOf(symbol)?.condition ? undefined : condition,
    section: symbol.memberGroup,
    users: users && context.linksTo(users, index.fileOf(symbol), here, MAX_USERS),
  };
}

function toLambda(symbol: RefSymbol, here: RefFile | undefined, context: PageContext): Entry['lambda'] {
  const {enclosing, line, lines} = symbol;
  if (enclosing === undefined) return undefined;
  const firstLine = line - lines[0] > MAX_LEAD_LINES ? line : lines[0];
  const lastLine = Math.min(lines[1], firstLine + MAX_LAMBDA_LINES - 1);
  return {
    noun: context.index.dialectOf(symbol).terms.lambda ?? 'lambda',
    enclosing: {...context.linkTo(context.index.symbol(enclosing), here), note: undefined},
    code: textOfLines(context.index.fileOf(symbol), firstLine, lastLine).trimEnd(),
    firstLine,
    isWhole: firstLine === lines[0] && lastLine === lines[1],
  };
}

/** Equal for overloads, and for a function's lambdas. Kernels with labels or tags of their own are no overloads. */
export function keyOfEntry(symbol: RefSymbol): string {
  return `${symbol.qualified}${argumentsOf(symbol)} ${symbol.kernel && symbol.enclosing === undefined ? symbol.title : ''}`;
}

/** The entries of one list, with overloads numbered. `here` is absent for a card that is shown on some other page. */
export function toEntries(symbols: RefSymbol[], here: RefFile | undefined, context: PageContext): Entry[] {
  const {index} = context;
  const valuesOf = (members: RefSymbol[]): ValueRow[] | undefined =>
    orNone(members.filter(isValue).map((member) => toValueRow(member, here, context)));
  const namesakes = groupBy(symbols, keyOfEntry);
  return symbols.map((symbol, i) => {
    const {anchor, name, scope, lines, condition, memberGroup, visibility} = symbol;
    const [fn, owner] = [index.definitionOf(symbol), index.ownerOf(symbol)];
    const overloads = namesakes.get(keyOfEntry(symbol))!;
    const members = (symbol.kind === 'function' ? [] : index.symbolsAt(symbol.members)).filter(
      ({url, file, role}) => url && file === symbol.file && role !== 'kernel',
    );
    const isKernel = symbol.role === 'kernel' && !symbol.definitions;
    const isNested =
      symbol.role !== 'kernel' && symbol.enclosing === undefined && owner?.kind === 'class' && owner.file === here?.key;
    const runs = symbol.definitions || !here ? undefined : toRuns(symbol, context);
    const words = runs && !isKernel && fn.doc ? partsOfDoc(fn.doc).map(plainText).join('') : '';
    return {
      anchor,
      name: isKernel ? unnumberedTitleOf(symbol) : name + argumentsOf(symbol),
      overload: overloads.length > 1 ? `[${overloads.indexOf(symbol) + 1}/${overloads.length}]` : undefined,
      scope: isNested ? undefined : scope || undefined,
      labels: [
        labelOf(fn),
        ...(visibility ? [visibility] : []),
        ...(symbol.isDeclaration && !isNested ? ['declaration'] : []),
      ],
      mark: context.marks.get(symbol.id),
      condition: condition === owner?.condition ? undefined : condition,
      group: memberGroup === symbols[i - 1]?.memberGroup ? undefined : memberGroup,
      section:
        memberGroup ??
        (index.dialectOf(symbol).isImported && /^_(?!_\w+__$)/.test(symbol.name) ? 'Private' : undefined),
      signature: linkCode(symbol.signature!, symbol, here, context),
      lines,
      hasBody: symbol.hasBody,
      lambda: toLambda(symbol, here, context),
      doc: context.prose(here && !isNested ? fn.doc?.body : fn.doc && [...fn.doc.body, ...(fn.doc.examples ?? [])]),
      templateParams: orNone(
        (fn.doc?.templateParams ?? (isKernel ? owner?.doc?.templateParams : undefined) ?? [])
          .filter(({body}) => body.length > 0)
          .map(({name: param, body}) => ({
            names: [param],
            doc: context.prose(body),
            isStray: fn.doc?.templateParams && fn.template ? isStray(param, fn) : undefined,
          })),
      ),
      params: orNone(toParamRows(fn, symbol, context)),
      fields: orNone(toFieldRows(fn, context)),
      openCalls: symbol.definitions ? undefined : orNone(toOpenCalls(fn, here, context)),
      paths: symbol.definitions ? undefined : toPaths(fn, here, context),
      methodRuns: toMethodRuns(symbol, here, context),
      isPython: (condition !== undefined && index.dialectOf(symbol).isImported) || undefined,
      returns: context.prose(fn.doc?.returns),
      kernel: isKernel ? toKernelFacts(symbol, here, context) : undefined,
      runs,
      isFolded: words.length > LONGEST_OPEN_DESCRIPTION || undefined,
      uses: symbol.definitions ? undefined : orNone(toUses(symbol, here, context)),
      gaps: symbol.definitions ? undefined : toGapLines(fn, context),
      relations: orNone(toRelations(symbol, fn, here, !!runs && !isKernel, context)),
      foldsMembers:
        (!isNested && members.length > 0 && !!here && here.symbols.length > MOST_UNFOLDED_SYMBOLS) || undefined,
      graph: isKernel ? drawKernel(symbol, here, context) : undefined,
      values: valuesOf(members.filter((member) => !member.visibility)),
      privateValues: valuesOf(members.filter((member) => member.visibility)),
      members: orNone(
        toEntries(
          members.filter((member) => !isValue(member)).sort((a, b) => Number(!!a.visibility) - Number(!!b.visibility)),
          here,
          context,
        ),
      ),
    };
  });
}
