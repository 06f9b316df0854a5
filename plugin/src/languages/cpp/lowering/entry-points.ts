/** A shader's stage, its local size and its bindings may lie in its includes, so its `main` becomes a kernel only once those are known. */
import {cpp} from '../../../libraries/host.js';
import type {Draft, Unit} from '../../../meaning/entity.js';
import {reachable, unique} from '../../../model/collections.js';
import {fileNameOf} from '../../../model/ids.js';

/** A file after those that it includes, as a compiler meets them. */
function withIncludes(unit: Unit, seen: Set<Unit> = new Set()): Unit[] {
  if (seen.has(unit)) return [];
  seen.add(unit);
  return [...unit.includes.flatMap((include) => (include.unit ? withIncludes(include.unit, seen) : [])), unit];
}

/** `blur.comp` and `blur.cs.glsl` say their stage. Any other `main` is of a compute shader if it has a local size. */
const COMPUTE_FILE = /\.(comp|cs)(\.glsl)?$/i;

export function nameEntryPoints(units: Draft<Unit>[]): void {
  const shaders = units.filter(({dialect}) => dialect.isShading);
  const includersOf = (header: Unit): Unit[] =>
    shaders.filter(({includes}) => includes.some(({unit}) => unit === header));
  const used = new Set<Unit>();
  for (const unit of shaders) {
    const mains = unit.entities.filter(({name, body}) => name === 'main' && body);
    // Several shaders may share one `main`, and each set its macros and its size before including that.
    const programs = mains.length > 0 ? [...reachable([unit as Unit], includersOf)] : [];
    const files = unique(programs.flatMap((program) => withIncludes(program)));
    const sizes = unique(files.flatMap(({facts}) => facts.blockSizes ?? []));
    if (sizes.length === 0 && !programs.some(({path}) => COMPUTE_FILE.test(path))) continue;
    for (const file of files) used.add(file);
    const name = fileNameOf(unit.path).replace(/(?<=.)\..*/, '');
    const bindings = files.flatMap(({entities}) => entities.filter(({binding}) => binding));
    for (const main of mains)
      Object.assign(main, {
        name,
        qualified: name,
        markedAs: 'kernel',
        docAt: main.span![0],
        launchBounds: sizes.join(' or ') || undefined,
        bindings,
      });
  }
  // Code that only draws is no concern of a reference of kernels.
  for (const unit of shaders.filter((other) => !used.has(other) && !COMPUTE_FILE.test(other.path)))
    Object.assign(unit, {dialect: cpp, entities: [], facts: {...unit.facts, problems: []}});
}
