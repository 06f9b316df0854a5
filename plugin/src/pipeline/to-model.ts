import type {Analysis} from '../analyze/index.js';
import {isGpuFunction, isScript, type Entity, type Launch} from '../link/program.js';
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
  };
  if (kind !== 'function') return Object.assign(symbol, {type, value: entity.init?.text, params});
  const returns = type || doc?.returns ? {type, doc: toDoc(doc?.returns)} : undefined;
  Object.assign(symbol, {
    role,
    params,
    returns,
    launchBounds: entity.launchBounds,
    aliases: entity.aliases,
    tuning: entity.tuning,
    bodyHash: entity.bodyHash,
  });
  if (isGpu) Object.assign(symbol, {uses: analysis.usesOf(entity), axes: analysis.axesOf(entity)});
  if (isGpu && role === 'kernel')
    Object.assign(symbol, {
      sharedBytes: analysis.memoryOf(entity).sharedBytes,
      twins: analysis.twinsOf(entity).map((twin) => twin.id),
    });
  return symbol;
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

/** The public model. What is unknown is undefined here, and so absent from the JSON. */
export function toModel({program, analysis}: Project): Model {
  return {
    schemaVersion: SCHEMA_VERSION,
    files: program.units.map(({path, dialect, url, doc, includes}) => ({
      path,
      dialect: dialect.id,
      url,
      doc: toDoc(doc?.body),
      includes: includes.map(({name, unit}) => ({name, file: unit?.path})),
    })),
    symbols: program.entities.map((entity) => toSymbol(entity, analysis)),
    calls: program.edges
      .filter(({from}) => !isScript(from))
      .map(({from, to, isAmbiguous, isReference}) => ({
        from: from.id,
        to: to.id,
        ambiguous: isAmbiguous,
        reference: isReference,
      })),
    launches: program.launches.map((launch) => toLaunch(launch, analysis)),
    diagnostics: program.diagnostics,
  };
}
