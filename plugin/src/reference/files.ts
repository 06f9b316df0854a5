import type {Local} from '../facts/body.js';
import {hasPointer} from '../facts/types.js';
import {isOnGpu, type Program} from '../link/program.js';
import type {Entity, Unit} from '../meaning/entity.js';
import {numberOf} from '../meaning/fold.js';
import {groupBy, unique} from '../model/collections.js';
import type {RefConstant, RefFile} from '../model/reference.js';
import type {Freezing} from './freezing.js';
import {librariesOf} from './libraries.js';

/** Whether a local is a named constant, and not merely a value that is computed once: `const int TILE = 2 * WARP`. */
function isNamedConstant({name, isConstant, init, type}: Local, fn: Entity, {flow, scopeOf}: Program): boolean {
  if (!isConstant || !init?.text) return false;
  return (
    init.expr.op === 'literal' ||
    (!hasPointer(type) &&
      /^([A-Z][A-Z_\d]{2,}|k[A-Z]\w*)$/.test(name) &&
      numberOf(flow.evaluate(init.expr, scopeOf(fn)).value) !== undefined)
  );
}

function constantsIn(unit: Unit, {program, addresses, descriptions, keyOf}: Freezing): RefConstant[] {
  return unit.entities
    .filter((fn) => isOnGpu(fn, program) && addresses.of(fn).url)
    .flatMap((fn) =>
      (fn.body?.locals ?? [])
        .filter((local) => isNamedConstant(local, fn, program))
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
function callSitesIn({entities}: Unit, {program, keyOf}: Freezing): RefFile['callSites'] {
  return [...groupBy(entities.flatMap(program.reachesOf), ({call}) => call)].flatMap(
    ([{at, isImplicit}, reaches]): RefFile['callSites'] => {
      const [callee, other] = unique(reaches.flatMap(({callees}) => callees));
      return at !== undefined && !isImplicit && !other ? [[at, keyOf(callee!)]] : [];
    },
  );
}

export function freezeFile(unit: Unit, freezing: Freezing): RefFile {
  const {index, path, text, facts} = unit;
  const url = freezing.addresses.ofFile(unit);
  const script = unit.entities.find((entity) => freezing.audience.programScripts.has(entity));
  return {
    key: index,
    path,
    dialect: unit.dialect.id,
    text,
    lineCount: facts.lineCount,
    url,
    isAuxiliary: freezing.audience.isAuxiliary(unit) || undefined,
    script: script && freezing.keyOf(script),
    ...freezing.descriptions.ofFile(unit),
    silenced: facts.silenced,
    includes: unit.includes.map(({name, line, unit: included}) => ({name, line, file: included?.index})),
    symbols: unit.entities.map(freezing.keyOf),
    libraries: url ? librariesOf(unit, freezing.program) : [],
    constants: url ? constantsIn(unit, freezing) : [],
    callSites: url ? callSitesIn(unit, freezing) : [],
  };
}
