import {isSourceFile} from '../dialects/index.js';

/** Whether a file can bear on the reference: a source, the options, or what comments may name. */
export function isInput(file: string): boolean {
  return isSourceFile(file) || /(\.(md|png|jpe?g|gif|webp|svg)|\bwarpdoc\.json)$/i.test(file);
}
