/** A shader may include a file with an extension of its project's own, such as `buffers.decl`. Such a file is read as the shader is. */
import {dialectOfPath} from '../libraries/index.js';
import {groupBy} from '../model/collections.js';
import {fileNameOf} from '../model/ids.js';
import type {Source} from '../sources/read.js';

/** The extension of a shader's header. */
const INCLUDED = '.glsl';

const INCLUDE = /^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)/gm;

export function mayBeShaderHeader(file: string): boolean {
  return /\.(decl|defs?|in|inc|include|glsl[a-z]+|[a-z]glsl|gl|gh|ih|fxh|hlsli|sl|shader|shd)$/i.test(file);
}

/** `others` are the folder's files that are no sources by their names. */
export function readShaderIncludes(sources: Source[], others: string[], read: (files: string[]) => Source[]): Source[] {
  const shaders = sources.filter(({path, readAs = path}) => dialectOfPath(readAs)?.isShading);
  const count = shaders.length;
  const unread = groupBy(others.filter(mayBeShaderHeader), (file) => fileNameOf(file).toLowerCase());
  for (const {text} of shaders) {
    for (const [, included] of text.matchAll(INCLUDE)) {
      const name = fileNameOf(included!.replaceAll('\\', '/')).toLowerCase();
      shaders.push(...read(unread.get(name) ?? []).map((source) => ({...source, readAs: INCLUDED})));
      unread.delete(name);
    }
  }
  return shaders.slice(count);
}
