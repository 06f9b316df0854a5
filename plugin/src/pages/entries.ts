import {isGpuFunction, type Edge, type Entity, type Unit} from '../link/program.js';
import {groupBy} from '../model/collections.js';
import {toLinkList, type PageContext} from './context.js';
import {drawKernel} from './graphs.js';
import {toKernelFacts, toUses} from './kernel-facts.js';
import type {Entry, LinkList, ParamRow, ValueRow} from './props.js';
import {linkCode, spellSignature} from './signatures.js';

const MAX_USERS = 8;

export function labelOf({kind, role, head}: Entity): string {
  return kind === 'function' ? role! : kind === 'class' ? (head ?? kind) : kind;
}

export function isValue({kind}: Entity): boolean {
  return kind !== 'function' && kind !== 'class' && kind !== 'enum';
}

function orNone<T>(list: T[]): T[] | undefined {
  return list.length > 0 ? list : undefined;
}

/** Rows only for what there is to say. Parameters with no description and the same facts share one. */
function toParamRows(fn: Entity, context: PageContext): ParamRow[] {
  const {analysis} = context.content;
  const described = fn.doc?.params ?? [];
  const rows = (fn.params ?? []).map(({name}, i): ParamRow => {
    const {direction, body} = described.find((param) => param.name === name) ?? {};
    const facts =
      isGpuFunction(fn) && fn.body
        ? {access: analysis.accessOf(fn, i), inferredType: analysis.inferredTypeOf(fn, i)}
        : {};
    return {names: [name], direction, doc: context.prose(body), ...facts};
  });
  // What an author wrote about a parameter that is gone is still shown.
  const strays = described
    .filter(({name}) => !fn.params?.some((param) => param.name === name))
    .map(({name, direction, body}): ParamRow => ({names: [name], direction, doc: context.prose(body)}));
  const telling = [...rows, ...strays].filter(
    ({names, doc, direction, access, inferredType}) => names[0] && (doc ?? direction ?? access ?? inferredType),
  );
  const alike = groupBy(telling, (row) => (row.doc ? row : `${row.direction} ${row.access} ${row.inferredType}`));
  return [...alike.values()].map((group) => ({...group[0]!, names: group.flatMap(({names}) => names)}));
}

function toRelations(entity: Entity, fn: Entity, here: Unit | undefined, context: PageContext): [string, LinkList][] {
  const home = here ?? entity.unit;
  const list = (entities: Entity[]): LinkList => context.linksTo(entities, home, here);
  if (entity.definitions)
    return [
      [
        'Defined in',
        {links: entity.definitions.map((other) => ({...context.linkToFile(other.unit), href: context.hrefOf(other)}))},
      ],
    ];
  const [outgoing, incoming] = [context.edgesFrom.get(fn) ?? [], context.edgesTo.get(fn) ?? []];
  const plain = ({isAmbiguous, isReference}: Edge): boolean => !isAmbiguous && !isReference;
  const choices = groupBy(
    outgoing.filter(({isAmbiguous}) => isAmbiguous),
    ({to}) => to.name,
  );
  const relations: [string, LinkList][] = [
    ['Launches', list(context.launchesFrom.get(fn)?.map(({kernel}) => kernel) ?? [])],
    ['Calls', list(outgoing.filter(plain).map(({to}) => to))],
    ...[...choices.values()].map((edges): [string, LinkList] => [
      edges[0]!.isReference ? 'Passes on one of' : 'Calls one of',
      list(edges.map(({to}) => to)),
    ]),
    ['Passes on', list(outgoing.filter(({isReference, isAmbiguous}) => isReference && !isAmbiguous).map(({to}) => to))],
    ['Called by', list(incoming.filter(plain).map(({from}) => from))],
    ['May be called by', list(incoming.filter(({isAmbiguous}) => isAmbiguous).map(({from}) => from))],
    [
      'Passed on by',
      list(incoming.filter(({isReference, isAmbiguous}) => isReference && !isAmbiguous).map(({from}) => from)),
    ],
    ['Reached from kernels', list(context.kernelsReaching.get(fn) ?? [])],
    [
      'Twins',
      {
        links: context.content.analysis
          .twinsOf(fn)
          .map((twin) => ({...context.linkTo(twin, here), note: twin.dialect.label})),
      },
    ],
    [
      'Declared in',
      toLinkList(
        (fn.declarations ?? [])
          .filter(({unit}) => unit !== fn.unit)
          .map((other) => ({...context.linkToFile(other.unit), href: context.hrefOf(other)})),
        MAX_USERS,
      ),
    ],
    ['Host names', toLinkList(fn.aliases?.map((text) => ({text})) ?? [])],
    ['Guides', toLinkList(context.host.guides.get(fn) ?? [])],
  ];
  return relations.filter(([, {links}]) => links.length > 0);
}

export function toValueRow(entity: Entity, here: Unit | undefined, context: PageContext): ValueRow {
  const {anchor, name, line, kind, params, type, init, space, visibility, condition, owner, unit} = entity;
  const shown = entity.definitions?.[0] ?? entity;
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
    type: type ? linkCode(type, entity, here, context) : undefined,
    value: init?.text || undefined,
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
    condition: condition === owner?.condition ? undefined : condition,
    users: users && context.linksTo(users, unit, here, MAX_USERS),
  };
}

/** The entries of one list, with overloads numbered. `here` is absent for a card that is shown on some other page. */
export function toEntries(entities: Entity[], here: Unit | undefined, context: PageContext): Entry[] {
  const valuesOf = (members: Entity[]): ValueRow[] | undefined =>
    orNone(members.filter(isValue).map((member) => toValueRow(member, here, context)));
  const namesakes = groupBy(entities, ({qualified}) => qualified);
  return entities.map((entity, i) => {
    const {anchor, name, scope, lines, condition, owner, memberGroup, visibility} = entity;
    const fn = entity.definitions?.[0] ?? entity;
    const overloads = namesakes.get(entity.qualified)!;
    const members = (entity.kind === 'function' ? [] : (entity.members ?? [])).filter(
      ({url, unit, role}) => url && unit === entity.unit && role !== 'kernel',
    );
    const isKernel = entity.role === 'kernel' && !entity.definitions;
    const isNested = entity.role !== 'kernel' && owner?.unit === here && owner?.kind === 'class';
    return {
      anchor,
      name,
      overload: overloads.length > 1 ? `[${overloads.indexOf(entity) + 1}/${overloads.length}]` : undefined,
      scope: isNested ? undefined : scope || undefined,
      labels: [
        labelOf(fn),
        ...(visibility ? [visibility] : []),
        ...(entity.isDeclaration && !isNested ? ['declaration'] : []),
      ],
      mark: context.marks.get(entity.id),
      condition: condition === owner?.condition ? undefined : condition,
      group: memberGroup === entities[i - 1]?.memberGroup ? undefined : memberGroup,
      signature: linkCode(spellSignature(entity), entity, here, context),
      lines,
      hasBody: (entity.kind === 'function' && entity.body !== undefined) || undefined,
      doc: context.prose(here && !isNested ? fn.doc?.body : fn.doc && [...fn.doc.body, ...(fn.doc.examples ?? [])]),
      templateParams: orNone(
        (fn.doc?.templateParams ?? [])
          .filter(({body}) => body.length > 0)
          .map(({name: param, body}) => ({names: [param], doc: context.prose(body)})),
      ),
      params: orNone(toParamRows(fn, context)),
      returns: context.prose(fn.doc?.returns),
      kernel: isKernel ? toKernelFacts(entity, here, context) : undefined,
      uses: entity.definitions ? undefined : orNone(toUses(entity, here, context)),
      relations: orNone(toRelations(entity, fn, here, context)),
      graph: isKernel ? drawKernel(entity, here, context) : undefined,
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
