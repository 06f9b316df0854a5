import {isSourceFile} from '../libraries/index.js';
import {mayBeShaderHeader} from './shader-includes.js';

/** Whether a file can bear on the reference: a source, the options, or what comments may name. A Doxyfile often maps the last extensions to C++. */
export function isInput(file: string): boolean {
  return (
    isSourceFile(file) ||
    mayBeShaderHeader(file) ||
    /(\.(md|dox|bib|png|jpe?g|gif|webp|svg|inc|in|def|tcc|txx|impl)|\bwarpdoc\.json|\bdoxyfile[^/]*)$/i.test(file)
  );
}
