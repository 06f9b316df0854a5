import type {Analysis} from '../analyze/index.js';
import type {Local} from '../facts/body.js';
import {hasPointer} from '../facts/types.js';
import type {Entity, Unit} from '../languages/program.js';
import {isGpuFunction, type RefConstant, type RefFile} from '../model/reference.js';
import type {Freezing} from './freezing.js';
import {librariesOf} from './libraries.js';

/** Whether a local is a named constant, and not merely a value that is computed once: `const int TILE = 2 * WARP`. */
function isNamedConstant({name, isConstant, init, type}: Local, fn: Entity, {evaluator}: Analysis): boolean {
  if (!isConstant || !init?.text) return false;
  return (
    init.expr.op === 'literal' ||
    (!hasPointer(type) && /^([A-Z][A-Z_\d]{2,}|k[A-Z]\w*)$/.test(name) && evaluator.numberOf(init, fn) !== undefined)
  );
}

function constantsIn(unit: Unit, {analysis, addresses, descriptions, keyOf}: Freezing): RefConstant[] {
  return unit.entities
    .filter((fn) => isGpuFunction(fn) && addresses.of(fn).url)
    .flatMap((fn) =>
      (fn.body?.locals ?? [])
        .filter((local) => isNamedConstant(local, fn, analysis))
        .map((local) => ({
          name: local.name,
          line: local.line,
          type: local.type?.text,
          value: local.init!.text,
          condition: local.condition?.text,
          doc: descriptions.ofLocal(local, unit),
          within: keyOf(fn),
        })),
    );
}

/** Where the file spells the name of a call that has one callee. */
function callSitesIn({entities}: Unit, {keyOf}: Freezing): RefFile['callSites'] {
  const sites: RefFile['callSites'] = [];
  for (const {body, targets} of entities) {
    body?.calls.forEach(({at, isImplicit}, i) => {
      const {callees} = targets![i]!;
      if (at !== undefined && !isImplicit && callees.length === 1) sites.push([at, keyOf(callees[0]!)]);
    });
  }
  return sites;
}

export function freezeFile(unit: Unit, freezing: Freezing): RefFile {
  const {index, path, text, facts} = unit;
  const url = freezing.addresses.ofFile(unit);
  return {
    key: index,
    path,
    dialect: unit.dialect.id,
    text,
    lineCount: facts.lineCount,
    url,
    ...freezing.descriptions.ofFile(unit),
    silenced: facts.silenced,
    includes: unit.includes.map(({name, line, unit: included}) => ({name, line, file: included?.index})),
    symbols: unit.entities.map(freezing.keyOf),
    libraries: freezing.needsPage(unit) ? librariesOf(unit, freezing.program) : [],
    constants: url ? constantsIn(unit, freezing) : [],
    callSites: freezing.needsPage(unit) ? callSitesIn(unit, freezing) : [],
  };
}
