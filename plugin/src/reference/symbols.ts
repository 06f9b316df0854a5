import {spellLocalSize} from '../analyze/local-size.js';
import {findOpenCalls} from '../analyze/open-calls.js';
import {innerStatementsOf} from '../facts/body.js';
import {languageOf} from '../languages/index.js';
import {basesOf} from '../link/bases.js';
import {calledNames, isOnGpu, type Op} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import {FACTS} from '../model/constants.js';
import {orNone, reachable, unique} from '../model/collections.js';
import {shortNameOf} from '../model/ids.js';
import type {RefParam, RefSymbol, SymbolKey} from '../model/reference.js';
import type {Freezing} from './freezing.js';
import {moduleOf} from './op-modules.js';
import {freezeKernel, freezeUses} from './kernels.js';
import {readingOf} from './shaders.js';
import {borrowsName} from './symbol-index.js';
import {shownTitleOf} from './titles.js';

/** The one symbol that a name's look-up stands for: a class and not its specializations, or a value that one file defines. */
function soleMeaning(found: Entity[]): Entity | undefined {
  const [first] = found.some(({kind}) => kind === 'class') ? found.filter(({specializes}) => !specializes) : found;
  const isOne =
    first?.kind === 'class' ||
    found.every(({unit, kind}) => unit === first?.unit && (kind !== 'function' || found.length === 1));
  return isOne ? first : undefined;
}

function meaningsIn(entity: Entity, {program, keyOf}: Freezing): RefSymbol['meanings'] {
  const resolver = program.resolverOf(entity);
  return entity.mentions?.flatMap(({name}): [string, SymbolKey][] => {
    const meaning = soleMeaning(resolver.lookup(name, entity));
    return meaning ? [[name.replace(/\.[xyz]$/, ''), keyOf(meaning)]] : [];
  });
}

function freezeBases(entity: Entity, {program, keyOf}: Freezing): RefSymbol['bases'] {
  if (entity.kind !== 'class' || !entity.bases?.length) return undefined;
  return basesOf(entity, program).map((base, i) => ({text: entity.bases![i]!.text, symbol: base && keyOf(base)}));
}

function freezeFields(kernel: Entity, param: number, {analysis, keyOf}: Freezing): RefParam['fields'] {
  const own = analysis.fieldsOf(kernel)[param]!;
  const fields = own.map(({field, ...facts}) => ({symbol: field && keyOf(field), ...facts}));
  return fields.length > 0 ? fields : undefined;
}

function freezeOpenCalls(fn: Entity, {program, keyOf, addresses}: Freezing): RefSymbol['openCalls'] {
  const calls = isOnGpu(fn, program) && addresses.ofFile(fn.unit) ? findOpenCalls(fn, program) : [];
  return calls.length > 0 ? calls.map((call) => ({...call, passed: call.passed.map(keyOf)})) : undefined;
}

function freezeOp(entity: Entity, op: Op, {keyOf, program}: Freezing): RefSymbol['op'] {
  const implementations = op.implementations.map(({key, fn}) => ({key, symbol: keyOf(fn)}));
  const [name, module] = [op.binding.spell(op), moduleOf(entity, program)];
  return {
    name,
    fullName: module ? `${module}.${name}` : name,
    schema: op.schema,
    implementations,
    isRegistration: op.isRegistration,
  };
}

/** An op with no schema takes the arguments of its one function. A method's object is none of them. */
function spellOpCall(op: Op): string {
  const [only, other] = op.implementations.map(({fn}) => fn);
  const params = only && !other && !only.owner && op.path.length === 1 ? only.params : undefined;
  const list = params?.map(({name, type}) => [type?.text, name].filter(Boolean).join(' '));
  const name = op.binding.spell(op);
  if (!list) return name;
  return list.join().length > 60 ? `${name}(\n    ${list.join(',\n    ')})` : `${name}(${list.join(', ')})`;
}

function freezeParams(fn: Entity, freezing: Freezing): RefParam[] | undefined {
  const {analysis, program} = freezing;
  const hasFacts = isOnGpu(fn, program) && !fn.isDeclaration;
  const members = program.roleOf(fn) === 'kernel' ? analysis.membersOf(fn) : [];
  const mappings = new Map(fn.mappings);
  const own = fn.params?.map(
    ({name, type, default: byDefault, text, isVariadic, isIndex, isCaptured, condition}, i) => ({
      name,
      condition,
      type: type?.text,
      default: byDefault,
      attributes: /\[\[.*\]\]$/.exec(text ?? '')?.[0] ?? mappings.get(name),
      isVariadic,
      isIndex,
      isCaptured,
      access: hasFacts ? analysis.accessOf(fn, i) : undefined,
      inferredType: hasFacts ? analysis.inferredTypeOf(fn, i) : undefined,
      isPlainNumber: hasFacts ? analysis.isByValue(fn, i) : undefined,
      fields: hasFacts && program.roleOf(fn) === 'kernel' ? freezeFields(fn, i, freezing) : undefined,
    }),
  );
  return (
    own &&
    [
      ...own,
      ...members.map(({name, field, rivals = [], access, isPointer}) => ({
        name,
        type: rivals.length > 1 ? unique(rivals.map(({type}) => type?.text)).join(' or ') : field?.type?.text,
        attributes: mappings.get(name) ?? field?.binding,
        default: field?.binding && field.init?.text,
        condition: rivals.length === 1 ? field!.condition?.text : undefined,
        isCaptured: true,
        isPlainNumber: !isPointer || undefined,
        access,
      })),
    ].filter(({name}) => !fn.privates?.includes(name))
  );
}

function caseLabelsIn({body}: Entity): string[] | undefined {
  const labels = [...reachable(body?.statements ?? [], innerStatementsOf)].flatMap((statement) =>
    statement.op === 'case' && statement.value?.op === 'name' ? shortNameOf(statement.value.name) : [],
  );
  return orNone(unique(labels));
}

function freezeGaps(fn: Entity, {analysis, fileOf}: Freezing): RefSymbol['gaps'] {
  const gaps = analysis.gapsOf(fn);
  const all = FACTS.flatMap((fact) =>
    gaps[fact] ? {fact, reason: gaps[fact].reason, file: fileOf(gaps[fact].within.unit), line: gaps[fact].line} : [],
  );
  return all.length > 0 ? all : undefined;
}

export function freezeSymbol(entity: Entity, freezing: Freezing): RefSymbol {
  const {program, audience, analysis, addresses, descriptions, keyOf} = freezing;
  const [role, op, tuning] = [program.roleOf(entity), program.ops.get(entity), program.tunings.get(entity)];
  const {kind, unit} = entity;
  const {id, anchor, url} = addresses.of(entity);
  const {doc, launchNote} = descriptions.ofSymbol(entity);
  const isFunction = kind === 'function';
  const [own, ofOwn] = readingOf(entity, freezing);
  return {
    id,
    anchor,
    url,
    kind,
    role,
    name: entity.name,
    title: shownTitleOf(entity, program),
    scope: entity.scope,
    qualified: entity.qualified,
    borrowsName: borrowsName(entity, program) || undefined,
    file: unit.index,
    dialect: entity.dialect.id,
    line: entity.line,
    lines: entity.lines,
    at: entity.at,
    docAt: entity.docAt,
    owner: entity.owner && keyOf(entity.owner),
    enclosing: entity.enclosing && keyOf(entity.enclosing),
    members: entity.members?.map(keyOf),
    definitions: entity.definitions?.map(keyOf),
    declarations: entity.declarations?.map(keyOf),
    isDeclaration: entity.isDeclaration,
    hasOwnLinkage: entity.isInternal || entity.isExternC,
    audience:
      url && (isFunction || kind === 'class') && audience.isPublic(entity)
        ? audience.exportsOf(entity)
          ? 'exported'
          : 'public'
        : undefined,
    isConstMethod: entity.isConstMethod,
    exportedAs: url ? audience.exportsOf(entity) : undefined,
    hasBody: (isFunction && entity.body !== undefined) || undefined,
    doc,
    launchNote,
    silenced: entity.silenced,
    condition: entity.condition?.text,
    visibility: entity.visibility,
    memberGroup: entity.memberGroup,
    classKey: kind === 'class' ? entity.head : undefined,
    bases: freezeBases(entity, freezing),
    specializes: kind === 'class' ? entity.specializes?.map(({text}) => text) : undefined,
    relates: doc?.labels?.flatMap(({kind: label, id: name}) => {
      const related = label === 'relates' ? descriptions.linker.index.find(name, unit, entity, true) : undefined;
      return related ? keyOf(related) : [];
    }),
    signature:
      url && (isFunction || kind === 'class' || kind === 'enum')
        ? op?.isRegistration
          ? (op.schema ?? spellOpCall(op))
          : languageOf(entity.dialect).spellSignature(entity, !!tuning?.rows.length).join('\n')
        : undefined,
    template: entity.template,
    templateParams: entity.templateParams?.map(({name}) => name),
    type: entity.type?.text,
    value: isFunction ? undefined : entity.init?.text,
    space: entity.space,
    params: freezeParams(own, ofOwn),
    launchBounds: own.localSizes ? spellLocalSize(own, ofOwn.program) : entity.launchBounds,
    aliases: entity.aliases,
    tuning,
    bodyHash: entity.bodyHash,
    directives: entity.directives ?? entity.decorators?.map(({text}) => `@${text}`),
    meanings: addresses.ofFile(unit) ? meaningsIn(entity, freezing) : undefined,
    calledNames: url && entity.body ? calledNames(program.callsOf(entity)) : undefined,
    caseLabels: role === 'host' ? caseLabelsIn(entity) : undefined,
    uses: isFunction ? freezeUses(own, ofOwn) : undefined,
    openCalls: freezeOpenCalls(entity, freezing),
    op: op && freezeOp(entity, op, freezing),
    axes: isOnGpu(entity, program) ? ofOwn.analysis.axesOf(own) : undefined,
    plan: isFunction ? freezing.plans.of(entity) : undefined,
    gaps: isFunction ? freezeGaps(own, ofOwn) : undefined,
    kernel:
      role === 'kernel' && !entity.definitions
        ? {...freezeKernel(own, ofOwn), twins: analysis.twinsOf(entity).map(keyOf)}
        : undefined,
  };
}
