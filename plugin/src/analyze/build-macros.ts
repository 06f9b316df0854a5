/** The macros that a shader's build may define, since its files use or test them, and give them a default at most. */
import {atomsIn} from '../facts/conditions.js';
import type {Program} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import {reachable} from '../model/collections.js';

type Code = Pick<Entity, 'mentions' | 'directives' | 'condition'>;

function wordsIn({mentions = [], directives = [], condition}: Code): string[] {
  const texts = [...mentions.map(({name}) => name), ...directives, ...(condition ? atomsIn(condition.test) : [])];
  return texts.flatMap((text) => text.match(/\w+/g) ?? []);
}

/** Those that its functions, bindings, local size and its file's constants rest on. The compiler itself defines `GL_…`. */
export function findBuildMacros(kernel: Entity, functions: Entity[], {resolverOf}: Program): string[] {
  const meaningsOf = (word: string): Entity[] => resolverOf(kernel).lookup(word, kernel);
  const constants = kernel.unit.entities.filter(({kind}) => kind === 'variable');
  const sizes = kernel.localSizes!.map(({extents, condition}) => ({
    condition,
    directives: extents.map((extent) => extent?.text ?? ''),
  }));
  const words = reachable([...functions, ...kernel.bindings!, ...constants, ...sizes].flatMap(wordsIn), (word) =>
    meaningsOf(word).flatMap((meaning) => (meaning.kind === 'function' ? [] : wordsIn(meaning))),
  );
  const isOpen = (word: string): boolean => meaningsOf(word).every(({isDefault}) => isDefault);
  return [...words].filter((word) => /^(?!GL_)[A-Z][A-Z_\d]+$/.test(word) && isOpen(word)).sort();
}
