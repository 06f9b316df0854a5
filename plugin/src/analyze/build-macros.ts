/** The macros that a shader's build has to define, since its files use or test them and define them nowhere. */
import {atomsIn} from '../facts/conditions.js';
import type {Program} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import {unique} from '../model/collections.js';

/** Those of its own `main`, its bindings and its file's constants. The compiler itself defines `GL_…` for each extension. */
export function findBuildMacros(kernel: Entity, {resolverOf}: Program): string[] {
  const constants = kernel.unit.entities.filter(({kind}) => kind === 'variable');
  const texts = [kernel, ...kernel.bindings!, ...constants].flatMap(({mentions = [], directives = [], condition}) => [
    ...mentions.map(({name}) => name),
    ...directives,
    ...(condition ? atomsIn(condition.test) : []),
  ]);
  const words = unique([kernel.launchBounds ?? '', ...texts].flatMap((text) => text.match(/\w+/g) ?? []));
  const isUndefined = (word: string): boolean => resolverOf(kernel).lookup(word, kernel).length === 0;
  return words.filter((word) => /^(?!GL_)[A-Z][A-Z_\d]+$/.test(word) && isUndefined(word)).sort();
}
