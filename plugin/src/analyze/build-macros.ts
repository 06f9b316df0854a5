/** The macros that a shader's build has to define, since its files use or test them and define them nowhere. */
import {atomsIn} from '../facts/conditions.js';
import type {Program} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import {unique} from '../model/collections.js';

/** Those of its own `main`, and of its bindings. The compiler itself defines `GL_…` for each extension. */
export function findBuildMacros(kernel: Entity, {resolverOf}: Program): string[] {
  const texts = [kernel, ...kernel.bindings!].flatMap(({mentions = [], directives = [], condition}) => [
    ...mentions.map(({name}) => name),
    ...directives,
    ...(condition ? atomsIn(condition.test) : []),
  ]);
  const words = unique([kernel.launchBounds ?? '', ...texts].flatMap((text) => text.match(/\w+/g) ?? []));
  return words.filter((word) => !word.startsWith('GL_') && resolverOf(kernel).mayHideCode(word, kernel)).sort();
}
