import type {Analysis} from '../analyze/index.js';
import {isGpuFunction, isScript, type Edge, type Entity, type Launch, type Unit} from '../link/program.js';
import {plainText, type Prose} from '../model/doc.js';
import {
  LAUNCH_SETTINGS,
  SCHEMA_VERSION,
  type Model,
  type ModelDoc,
  type ModelLaunch,
  type ModelParam,
  type ModelSymbol,
} from '../model/types.js';
import type {Project} from './project.js';

function toDoc(prose: Prose | undefined): ModelDoc | undefined {
  const text = plainText(prose);
  return text ? {text} : undefined;
}

function toSymbol(entity: Entity, analysis: Analysis): ModelSymbol {
  const isGpu = isGpuFunction(entity) && !entity.isDeclaration;
  const {id, kind, qualified, unit, line, url, doc, condition, isDeclaration, template, type, role} = entity;
  const params = entity.params?.map(({name, type: paramType, default: byDefault, text}, i): ModelParam => {
    const described = doc?.params?.find((param) => param.name === name);
    return {
      name,
      type: paramType,
      default: byDefault,
      attributes: /\[\[.*\]\]$/.exec(text ?? '')?.[0],
      direction: described?.direction,
      doc: toDoc(described?.body),
      access: isGpu ? analysis.accessOf(entity, i) : undefined,
      inferredType: isGpu ? analysis.inferredTypeOf(entity, i) : undefined,
    };
  });
  const isFunction = kind === 'function';
  const isKernel = isGpu && role === 'kernel';
  const symbol: ModelSymbol = {
    id,
    kind,
    name: qualified,
    file: unit.path,
    line,
    url,
    doc: toDoc(doc?.body),
    condition,
    declarationOnly: isDeclaration,
    template,
    type: isFunction ? undefined : type,
    value: isFunction ? undefined : entity.init?.text,
    role,
    params,
  };
  if (!isFunction) return symbol;
  return Object.assign(symbol, {
    returns: type || doc?.returns ? {type, doc: toDoc(doc?.returns)} : undefined,
    launchBounds: entity.launchBounds,
    aliases: entity.aliases,
    tuning: entity.tuning,
    bodyHash: entity.bodyHash,
    uses: isGpu ? analysis.usesOf(entity) : undefined,
    axes: isGpu ? analysis.axesOf(entity) : undefined,
    sharedBytes: isKernel ? analysis.memoryOf(entity).sharedBytes : undefined,
    twins: isKernel ? analysis.twinsOf(entity).map((twin) => twin.id) : undefined,
  });
}

function toLaunch(launch: Launch, analysis: Analysis): ModelLaunch {
  const {kernel, from, call, isAmbiguous, settings} = launch;
  const written = LAUNCH_SETTINGS.map((setting) => [setting, settings[setting]?.text || undefined] as const);
  return {
    kernel: kernel.id,
    from: isScript(from) ? undefined : from.id,
    file: from.unit.path,
    line: call.line,
    ambiguous: isAmbiguous,
    ...Object.fromEntries(written),
    threadsPerBlock: analysis.threadsPerBlock(launch),
  };
}

function toFile({path, dialect, url, doc, includes}: Unit): Model['files'][number] {
  return {
    path,
    dialect: dialect.id,
    url,
    doc: toDoc(doc?.body),
    includes: includes.map(({name, unit}) => ({name, file: unit?.path})),
  };
}

function toCall({from, to, isAmbiguous, isReference}: Edge): Model['calls'][number] {
  return {from: from.id, to: to.id, ambiguous: isAmbiguous, reference: isReference};
}

/** Gives some of a table's rows, as `slice` does. */
type Rows<Row> = (from: number, to?: number) => Row[];
type Tables = {[Name in Exclude<keyof Model, 'schemaVersion'>]: Rows<Model[Name][number]>};

function rowsOf<Source, Row>(sources: Source[], toRow: (source: Source) => Row): Rows<Row> {
  return (from, to) => sources.slice(from, to).map(toRow);
}

/** The public model's tables, whose rows are made on demand. What is unknown is undefined here, and so absent from the JSON. */
export function toTables({program, analysis}: Project): Tables {
  return {
    files: rowsOf(program.units, toFile),
    symbols: rowsOf(program.entities, (entity) => toSymbol(entity, analysis)),
    calls: rowsOf(
      program.edges.filter(({from}) => !isScript(from)),
      toCall,
    ),
    launches: rowsOf(program.launches, (launch) => toLaunch(launch, analysis)),
    diagnostics: rowsOf(program.diagnostics, (diagnostic) => diagnostic),
  };
}

export function toModel(project: Project): Model {
  const tables = Object.entries(toTables(project)).map(([name, rows]) => [name, rows(0)]);
  return {schemaVersion: SCHEMA_VERSION, ...Object.fromEntries(tables)} as Model;
}
