/** Finds the GPU code that is in a language that is not read. */
import {dialectOfPath} from '../libraries/index.js';
import {UNREAD} from '../libraries/unread.js';
import {compareText, groupBy, uniqueBy} from '../model/collections.js';
import {plural, warning} from '../model/diagnostics.js';
import {fileNameOf, folderOf} from '../model/ids.js';
import type {Options} from '../model/options.js';
import type {RefUnread} from '../model/reference.js';
import type {Diagnostic} from '../model/types.js';
import {Lines} from '../sources/lines.js';
import {readSources, type Source} from '../sources/read.js';

/** Past this, a warning names folders. */
const MAX_NAMED_FILES = 20;

/** A string, which is kept, or else a comment or the lines of an `#if 0`. */
const STRING_OR_COMMENT =
  /(R"(\w*)\([^]*?\)\2"|"(?:\\.|[^"\\\n])*")|\/\*[^]*?\*\/|\/\/.*|^[ \t]*# .*(?<!pragma.*)$|^[ \t]*#[ \t]*if 0\b[^]*?^[ \t]*#[ \t]*e(ndif|l)/gm;

/** Lines stay where they are. */
function withoutComments(text: string): string {
  return text.replace(STRING_OR_COMMENT, (found, string?: string) => string ?? found.replace(/.+/g, ''));
}

export function findUnread(folder: string, files: string[], sources: Source[], options: Options): RefUnread[] {
  const known = new Map(sources.map(({path, text}) => [path, text]));
  const mapped = new Map(sources.map(({path, readAs}) => [path, readAs]));
  // A header that a shader shares with the host is read as a part of that shader.
  const shaders = sources.filter(({path, readAs = path}) => dialectOfPath(readAs)?.isShading);
  const inShaders = new Set(
    shaders.flatMap(({text}) =>
      Array.from(text.matchAll(/include ?["<]([^">\n]+\.h)[">]/g), ([, name]) => fileNameOf(name!)),
    ),
  );
  const found = files.flatMap((file) => {
    const languages = UNREAD.filter(({extension}) => extension.test(mapped.get(file) ?? file));
    if (languages.length === 0 || inShaders.has(fileNameOf(file))) return [];
    const text = known.get(file) ?? readSources(folder, [file], options).sources[0]?.text ?? '';
    return languages.flatMap(({label, sign, drawing}): RefUnread[] => {
      if (drawing?.(text) || (sign && !sign.test(text))) return [];
      const code = sign && known.has(file) ? withoutComments(text) : text;
      const at = sign ? code.search(sign) : 0;
      return at < 0 ? [] : [{language: label, file, line: new Lines(code).lineAt(at)}];
    });
  });
  return uniqueBy(found, ({language, file}) => `${language} ${file}`);
}

function nameFiles(files: string[]): string {
  if (files.length <= MAX_NAMED_FILES) return files.join(', ');
  return [...groupBy(files, folderOf)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([folder, own]) => (own.length === 1 ? own[0] : `${own.length} in ${folder || '.'}/`))
    .join(', ');
}

/** One warning for each language, which stands at the first of its files. */
export function reportUnread(unread: RefUnread[]): Diagnostic[] {
  return [...groupBy(unread, ({language}) => language)].map(([language, own]) =>
    warning(
      'unread-dialect',
      own[0]!.file,
      own[0]!.line,
      `warpdoc does not read ${language}, so the GPU code in ${plural(own.length, 'file')} is not documented: ${nameFiles(own.map(({file}) => file))}. To leave such files out on purpose, list them under "exclude".`,
    ),
  );
}
