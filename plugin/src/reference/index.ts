import type {Analysis} from '../analyze/index.js';
import {findCompanions} from '../fingerprints/companions.js';
import {findPieces} from '../fingerprints/index.js';
import {DIALECTS} from '../libraries/index.js';
import {findAudience} from '../link/audience.js';
import type {Program} from '../link/program.js';
import type {Dialect} from '../meaning/dialect.js';
import {entitiesOf, type Entity} from '../meaning/entity.js';
import {compareDiagnostics} from '../model/diagnostics.js';
import type {RefDialect, Reference, SymbolKey} from '../model/reference.js';
import {readInventories} from '../sources/inventories.js';
import {Addresses} from './addresses.js';
import {Descriptions, type SourceFolder} from './descriptions.js';
import {freezeFile} from './files.js';
import type {Freezing} from './freezing.js';
import {freezeLaunch} from './kernels.js';
import {Plans} from './plans.js';
import {freezeSymbol} from './symbols.js';

function freezeDialect({
  id,
  label,
  shortLabel = label,
  language,
  terms,
  isHost,
  family,
  exportsKernels,
  toolchain,
  takesGlobals,
  compiledName,
}: Dialect): RefDialect {
  return {
    id,
    label,
    shortLabel,
    language: language.id,
    separator: language.separator,
    terms,
    isHost,
    isImported: language.isImported,
    family,
    exportsKernels,
    toolchain,
    takesGlobals,
    compiledName: compiledName?.source,
  };
}

/** Turns the linked program and what is known of it into plain data. */
export function freeze(
  program: Program,
  analysis: Analysis,
  folder: SourceFolder,
  reading: Pick<Reference, 'unread' | 'diagnostics'>,
  hasPieces: boolean,
): Reference {
  const entities = entitiesOf(program.units);
  const keys = new Map(entities.map((entity, key) => [entity, key]));
  const keyOf = (entity: Entity): SymbolKey => keys.get(entity)!;
  const audience = findAudience(program, folder.options.auxiliary);
  const addresses = new Addresses(program, audience, folder.options);
  const outside = readInventories(folder.path, folder.options.inventories);
  const descriptions = new Descriptions(program, analysis, addresses, folder, outside);
  const plans = new Plans({program, analysis, audience, keyOf});
  const freezing: Freezing = {
    program,
    audience,
    analysis,
    addresses,
    descriptions,
    plans,
    keyOf,
    fileOf: ({index}) => index,
  };
  const {linker} = descriptions;

  const files = program.units.map((unit) => freezeFile(unit, freezing));
  const symbols = entities.map((entity) => freezeSymbol(entity, freezing));
  const topics = descriptions.topics.freeze(linker, keyOf);

  // A syntax error in a file that has no page and no GPU code costs the reference nothing.
  const pageless = new Set(files.filter(({url}) => !url).map(({path}) => path));
  const diagnostics = [...program.diagnostics, ...descriptions.diagnostics, ...linker.diagnostics]
    .filter(({rule, file}) => !pageless.has(file) || rule === 'skipped-file' || rule === 'unread-kernel')
    .concat(reading.diagnostics.filter(({rule, file}) => !pageless.has(file) || rule !== 'encoding'))
    .sort(compareDiagnostics);
  const unresolved = linker.unresolved.map(({name, isExplicit, author: {path, line, unit, entity}}) => ({
    name,
    isExplicit,
    path,
    line,
    file: unit?.index,
    symbol: entity && keyOf(entity),
  }));
  // READMEs come last, since they are written for other readers too, and their faults are not reported.
  const folders = addresses.folders.map(({path, url}) => ({path, url, intro: descriptions.ofFolder(path)}));
  return {
    base: addresses.base,
    dialects: DIALECTS.map(freezeDialect),
    files,
    symbols,
    calls: program.edges.map(({from, to, isAmbiguous, isReference, op}) => ({
      from: keyOf(from),
      to: keyOf(to),
      isAmbiguous,
      isReference,
      op: op && keyOf(op),
    })),
    launches: program.launches.map((launch) => freezeLaunch(launch, freezing)),
    plans: plans.all,
    operations: [],
    profiles: [],
    pieces: hasPieces
      ? [
          ...findPieces(program, {
            keyOf,
            hasPage: (unit) => addresses.ofFile(unit) !== undefined,
            isPublic: audience.isPublic,
            exportsOf: audience.exportsOf,
          }),
          ...findCompanions(folder, program.units, reading.unread),
        ]
      : undefined,
    folders,
    namespaces: descriptions.ofNamespaces(),
    topics: [...topics, ...descriptions.bibliography.topics],
    outside: [...outside],
    unresolved,
    unread: reading.unread,
    diagnostics,
    hasMath: descriptions.hasMath,
  };
}
