import {memoizeWeakly} from './collections.js';
import {LAUNCH_SETTINGS, SCHEMA_VERSION} from './constants.js';
import {plainText, type Doc, type Prose} from './doc.js';
import {figuresOf} from './figures.js';
import {
  featuresOf,
  isGpuFunction,
  isScript,
  isSymbol,
  type RefCall,
  type Reference,
  type RefFile,
  type RefLaunch,
  type RefParam,
  type RefPiece,
  type RefProfile,
  type RefSymbol,
} from './reference.js';
import type {
  Model,
  ModelDoc,
  ModelInstance,
  ModelLaunch,
  ModelOccupancy,
  ModelParam,
  ModelResource,
  ModelSymbol,
} from './types.js';

function toDoc(prose: Prose | undefined): ModelDoc | undefined {
  const text = plainText(prose);
  return text ? {text} : undefined;
}

function toParam(
  {name, type, default: byDefault, isVariadic, attributes, access, inferredType, fields, condition}: RefParam,
  doc: Doc | undefined,
): ModelParam {
  const described = doc?.params?.find((param) => param.name === name);
  return {
    name,
    type,
    default: byDefault,
    variadic: isVariadic || undefined,
    attributes,
    condition,
    direction: described?.direction,
    doc: toDoc(described?.body),
    access,
    inferredType,
    fields: fields?.filter(({isPointer}) => isPointer).map((field) => ({name: field.name, access: field.access})),
  };
}

/** For each symbol that a kernel or a launch rests on, the constants, macros and types that it names. */
const dependenciesIn = memoizeWeakly(({pieces = [], symbols}: Reference): Map<RefSymbol | undefined, string[]> => {
  const symbolOf = ({symbol}: RefPiece): RefSymbol | undefined => symbols[symbol ?? -1];
  const namedBy = (piece: RefPiece): string[] =>
    (piece.uses ?? []).flatMap((position) => {
      const used = symbolOf(pieces[position]!);
      return used && (used.kind !== 'function' || symbolOf(piece)?.kind !== 'function') ? used.id : [];
    });
  return new Map(pieces.map((piece) => [symbolOf(piece), namedBy(piece)]));
});

const operationsIn = memoizeWeakly(
  ({operations, symbols}: Reference): Map<RefSymbol, string> =>
    new Map(operations.flatMap(({name, kernels}) => kernels.map((key) => [symbols[key]!, name]))),
);

function toSymbol(symbol: RefSymbol, reference: Reference): ModelSymbol {
  const {files, symbols} = reference;
  const dependsOn = dependenciesIn(reference).get(symbol);
  const {id, kind, line, url, doc, condition, isDeclaration, template, type, role, op} = symbol;
  const isFunction = kind === 'function';
  const hasFacts = isGpuFunction(symbol) && !isDeclaration;
  const kernel = hasFacts ? symbol.kernel : undefined;
  return {
    id,
    kind,
    name: symbol.qualified,
    file: files[symbol.file]!.path,
    line,
    url,
    doc: toDoc(doc?.body),
    condition,
    declarationOnly: isDeclaration,
    template,
    type: isFunction ? undefined : type,
    value: symbol.value,
    role,
    params: symbol.params?.map((param) => toParam(param, doc)),
    returns: isFunction && (type || doc?.returns) ? {type, doc: toDoc(doc?.returns)} : undefined,
    launchBounds: symbol.launchBounds,
    aliases: symbol.aliases,
    tuning: symbol.tuning,
    bodyHash: symbol.bodyHash,
    directives: symbol.directives,
    dependsOn: dependsOn?.length ? dependsOn : undefined,
    uses: hasFacts ? featuresOf(symbol) : undefined,
    mayUse: kernel?.mayUse.length ? kernel.mayUse : undefined,
    axes: hasFacts ? symbol.axes : undefined,
    sharedBytes: kernel?.sharedBytes,
    twins: kernel?.twins.map((twin) => symbols[twin]!.id),
    operation: operationsIn(reference).get(symbol),
    parent: symbols[symbol.owner ?? -1]?.id || undefined,
    bases: symbol.bases?.flatMap((base) => symbols[base.symbol ?? -1]?.id || []),
    through: kernel?.through,
    incomplete:
      symbol.gaps &&
      Object.fromEntries(symbol.gaps.map((gap) => [gap.fact, `${gap.reason} (${files[gap.file]!.path}:${gap.line})`])),
    op: op && {
      name: op.name,
      schema: op.schema,
      implementations: op.implementations.map(({key, symbol: fn}) => ({key, symbol: symbols[fn]!.id})),
    },
  };
}

function toLaunch(
  {kernel, from, line, isAmbiguous, isUntraced, label, settings, threadsPerBlock, values}: RefLaunch,
  {files, symbols}: Reference,
): ModelLaunch {
  const launcher = symbols[from]!;
  return {
    kernel: symbols[kernel]!.id,
    from: isScript(launcher) ? undefined : launcher.id,
    file: files[launcher.file]!.path,
    line,
    ambiguous: isAmbiguous,
    untraced: isUntraced,
    label,
    ...Object.fromEntries(LAUNCH_SETTINGS.map((setting) => [setting, settings[setting]?.text || undefined])),
    threadsPerBlock,
    values: values.length > 0 ? values : undefined,
  };
}

/** Only those whose arguments are all known. */
function instancesOf({id, kernel}: RefSymbol): ModelInstance[] {
  return (kernel?.instances ?? [])
    .filter(({args}) => !args.some(({isOpen}) => isOpen))
    .map(({args, uses, sharedBytes, threadsPerBlock}) => ({
      kernel: id,
      arguments: args.flatMap(({text}) => text || []).join(', '),
      uses,
      sharedBytes,
      threadsPerBlock,
    }));
}

function resourcesOf({id, kernel}: RefSymbol): ModelResource[] {
  return (kernel?.resources ?? []).map((row) => ({
    kernel: id,
    instance: row.instance,
    arch: row.arch,
    ...figuresOf(row),
  }));
}

function occupancyOf({id, kernel}: RefSymbol, files: RefFile[]): ModelOccupancy[] {
  return (kernel?.resources ?? []).flatMap(({instance, arch, occupancy}) =>
    occupancy.map(({file, line, blocks, limit}) => ({
      kernel: id,
      instance,
      file: files[file]!.path,
      line,
      arch,
      blocks,
      limit,
    })),
  );
}

function timingsOf({name, gpu, timings}: RefProfile, symbols: RefSymbol[]): NonNullable<Model['timings']> {
  return timings.map(({kernels, instance, calls, nanoseconds}) => {
    const ids = kernels.map((key) => symbols[key]!.id);
    const [kernel, candidates] = ids.length > 1 ? [undefined, ids] : [ids[0]];
    return {kernel, candidates, instance, profile: name, gpu, calls, nanoseconds};
  });
}

function toFile({path, dialect, url, doc, includes}: RefFile, {files}: Reference): Model['files'][number] {
  return {
    path,
    dialect,
    url,
    doc: toDoc(doc?.body),
    includes: includes.map(({name, file}) => ({name, file: files[file ?? -1]?.path})),
  };
}

function toCall({from, to, isAmbiguous, isReference}: RefCall, {symbols}: Reference): Model['calls'][number] {
  return {from: symbols[from]!.id, to: symbols[to]!.id, ambiguous: isAmbiguous, reference: isReference};
}

/** Gives some of a table's rows, as `slice` does. */
type Rows<Row> = (from: number, to?: number) => Row[];
type Tables = {[Name in Exclude<keyof Model, 'schemaVersion'>]: Rows<NonNullable<Model[Name]>[number]>};

/** The public model's tables, whose rows are made on demand. What is unknown is undefined here, and so absent from the JSON. */
export function toTables(reference: Reference): Tables {
  const rowsOf =
    <Source, Row>(sources: Source[], toRow: (source: Source, reference: Reference) => Row): Rows<Row> =>
    (from, to) =>
      sources.slice(from, to).map((source) => toRow(source, reference));
  const {files, symbols, calls, launches, diagnostics} = reference;
  return {
    files: rowsOf(files, toFile),
    symbols: rowsOf(symbols.filter(isSymbol), toSymbol),
    calls: rowsOf(
      calls.filter(({from}) => !isScript(symbols[from]!)),
      toCall,
    ),
    launches: rowsOf(launches, toLaunch),
    instances: rowsOf(symbols.flatMap(instancesOf), (instance) => instance),
    resources: rowsOf(symbols.flatMap(resourcesOf), (row) => row),
    occupancy: rowsOf(
      symbols.flatMap((symbol) => occupancyOf(symbol, files)),
      (row) => row,
    ),
    timings: rowsOf(
      reference.profiles.flatMap((profile) => timingsOf(profile, symbols)),
      (row) => row,
    ),
    pieces: rowsOf(reference.pieces ?? [], (piece) => ({...piece, symbol: symbols[piece.symbol ?? -1]?.id})),
    diagnostics: rowsOf(diagnostics, (diagnostic) => diagnostic),
  };
}

export function toModel(reference: Reference): Model {
  const tables = Object.entries(toTables(reference)).map(([name, rows]) => [name, rows(0)]);
  return {schemaVersion: SCHEMA_VERSION, ...Object.fromEntries(tables)} as Model;
}
