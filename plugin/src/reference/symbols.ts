import {basesOf} from '../link/bases.js';
import {calledNames, titleOf, type Entity, type Op} from '../languages/program.js';
import {isGpuFunction, type RefParam, type RefSymbol, type SymbolKey} from '../model/reference.js';
import type {Freezing} from './freezing.js';
import {freezeKernel, freezeUses} from './kernels.js';
import {spellSignature} from './signatures.js';
import {borrowsName} from './symbol-index.js';

/** The one symbol that a name's look-up stands for: a class and not its specializations, or a value that one file defines. */
function soleMeaning(found: Entity[]): Entity | undefined {
  const [first] = found.some(({kind}) => kind === 'class') ? found.filter(({specializes}) => !specializes) : found;
  const isOne =
    first?.kind === 'class' ||
    found.every(({unit, kind}) => unit === first?.unit && (kind !== 'function' || found.length === 1));
  return isOne ? first : undefined;
}

/** Lambdas of one name in one function are numbered: `advance [2/3]`. */
function numberedTitleOf(entity: Entity): string {
  const namesakes = entity.enclosing?.gpuLambdas!.filter(({name}) => name === entity.name) ?? [];
  return namesakes.length > 1
    ? `${entity.name} [${namesakes.indexOf(entity) + 1}/${namesakes.length}]`
    : titleOf(entity);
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
  const fields = analysis.fieldsOf(kernel, param).map(({field, ...facts}) => ({symbol: keyOf(field), ...facts}));
  return fields.length > 0 ? fields : undefined;
}

function freezeOpenCalls(fn: Entity, {program, keyOf, needsPage}: Freezing): RefSymbol['openCalls'] {
  const calls = isGpuFunction(fn) && needsPage(fn.unit) ? program.instances.openCallsOf(fn) : [];
  return calls.length > 0 ? calls.map((call) => ({...call, passed: call.passed.map(keyOf)})) : undefined;
}

/** As Python spells it. A module whose name only the build gives is left out. */
function nameOfOp({kind, home, path}: Op): string {
  const root = kind === 'module' ? [home] : [path.length > 1 ? 'torch.classes' : 'torch.ops', home ?? '*'];
  return [...root, ...path].filter(Boolean).join('.');
}

function freezeOp(op: Op, {keyOf}: Freezing): RefSymbol['op'] {
  const implementations = op.implementations.map(({key, fn}) => ({key, symbol: keyOf(fn)}));
  return {name: nameOfOp(op), schema: op.schema, implementations, isRegistration: op.isRegistration};
}

function freezeParams(fn: Entity, freezing: Freezing): RefParam[] | undefined {
  const {analysis} = freezing;
  const hasFacts = isGpuFunction(fn) && !fn.isDeclaration;
  return fn.params?.map(({name, type, default: byDefault, text, isVariadic, isIndex, isCaptured, condition}, i) => ({
    name,
    condition,
    type: type?.text,
    default: byDefault,
    attributes: /\[\[.*\]\]$/.exec(text ?? '')?.[0],
    isVariadic,
    isIndex,
    isCaptured,
    access: hasFacts ? analysis.accessOf(fn, i) : undefined,
    inferredType: hasFacts ? analysis.inferredTypeOf(fn, i) : undefined,
    isPlainNumber: hasFacts ? analysis.isByValue(fn, i) : undefined,
    fields: hasFacts && fn.role === 'kernel' ? freezeFields(fn, i, freezing) : undefined,
  }));
}

export function freezeSymbol(entity: Entity, freezing: Freezing): RefSymbol {
  const {analysis, addresses, descriptions, keyOf} = freezing;
  const {kind, unit} = entity;
  const {id, anchor, url} = addresses.of(entity);
  const {doc, launchNote} = descriptions.ofSymbol(entity);
  const isFunction = kind === 'function';
  return {
    id,
    anchor,
    url,
    kind,
    role: entity.role,
    name: entity.name,
    title: numberedTitleOf(entity),
    scope: entity.scope,
    qualified: entity.qualified,
    borrowsName: borrowsName(entity) || undefined,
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
      url && freezing.needsPage(unit) && (isFunction || kind === 'class' || kind === 'enum')
        ? entity.op?.isRegistration
          ? (entity.op.schema ?? nameOfOp(entity.op))
          : spellSignature(entity)
        : undefined,
    template: entity.template,
    templateParams: entity.templateParams?.map(({name}) => name),
    type: entity.type?.text,
    value: isFunction ? undefined : entity.init?.text,
    space: entity.space,
    params: freezeParams(entity, freezing),
    launchBounds: entity.launchBounds,
    aliases: entity.aliases,
    tuning: entity.tuning,
    bodyHash: entity.bodyHash,
    directives: entity.directives ?? entity.decorators?.map(({text}) => `@${text}`),
    dependsOn: analysis.dependencies.get(entity)?.map(keyOf),
    meanings: freezing.needsPage(unit) ? meaningsIn(entity, freezing) : undefined,
    calledNames: url && entity.body ? calledNames(entity) : undefined,
    uses: isFunction ? freezeUses(entity, freezing) : undefined,
    openCalls: freezeOpenCalls(entity, freezing),
    op: entity.op && freezeOp(entity.op, freezing),
    axes: isGpuFunction(entity) ? analysis.axesOf(entity) : undefined,
    kernel: entity.role === 'kernel' && !entity.definitions ? freezeKernel(entity, freezing) : undefined,
  };
}
