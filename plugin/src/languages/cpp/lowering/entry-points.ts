/** A shader's stage, its local size and its bindings may lie in its includes, so its `main` becomes a kernel only once those are known. */
import {cpp} from '../../../libraries/host.js';
import type {Draft, Entity, Unit} from '../../../meaning/entity.js';
import {stemOf} from '../../../model/ids.js';
import {INCLUDED_MAIN} from './shaders.js';

/** A file after those that it includes, as a compiler meets them. */
function withIncludes(unit: Unit, seen: Set<Unit> = new Set()): Unit[] {
  if (seen.has(unit)) return [];
  seen.add(unit);
  return [...unit.includes.flatMap((include) => (include.unit ? withIncludes(include.unit, seen) : [])), unit];
}

/** `blur.comp` and `blur.cs.glsl` say their stage. Any other `main` is of a compute shader if it has a local size. */
const COMPUTE_FILE = /\.(comp|cs)(\.glsl)?$/i;

const hasLostMain = ({facts}: Unit): boolean =>
  !!facts.localSizes?.length && facts.problems.some(({rule}) => rule === 'unread-kernel');

export function nameEntryPoints(units: Draft<Unit>[]): void {
  const shaders = units.filter(({dialect}) => dialect.isShading);
  const included = new Set(shaders.flatMap(({includes}) => includes.map(({unit}) => unit)));
  const mainsIn = ({entities}: Unit): Entity[] => entities.filter(({name, body}) => name === 'main' && body);
  const used = new Set<Unit>();
  for (const unit of shaders) {
    const files = included.has(unit) ? [] : withIncludes(unit);
    const mains = files.flatMap(mainsIn);
    const localSizes = files.flatMap(({facts}) => facts.localSizes ?? []);
    const isCompute = [unit, ...mains.map((main) => main.unit)].some(({path}) => COMPUTE_FILE.test(path));
    const isShader = mains.length > 0 && (isCompute || localSizes.length > 0);
    const caller = unit.entities.find(({name}) => name === INCLUDED_MAIN);
    if (!isShader) {
      unit.entities = unit.entities.filter((entity) => entity !== caller);
      continue;
    }
    for (const file of files) used.add(file);
    const name = stemOf(unit.path);
    const bindings = files.flatMap(({entities}) => entities.filter(({binding}) => binding));
    for (const main of caller ? [caller] : mainsIn(unit))
      Object.assign(main, {
        name,
        qualified: name,
        markedAs: 'kernel',
        doc: (caller ? mains[0]! : main).doc,
        docAt: caller ? undefined : main.span![0],
        localSizes,
        bindings,
      });
  }
  // Code that only draws is no concern of a reference of kernels.
  for (const unit of shaders.filter(
    (other) => !used.has(other) && !COMPUTE_FILE.test(other.path) && !hasLostMain(other),
  ))
    Object.assign(unit, {dialect: cpp, entities: [], facts: {...unit.facts, problems: []}});
}
