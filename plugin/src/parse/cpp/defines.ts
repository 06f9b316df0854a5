import {UNKNOWN, type Declaration} from '../facts.js';
import {readValue, type FileContext} from './functions.js';
import {spell, type Directive} from './lexer.js';
import {toMacro, type MacroScope} from './macros.js';
import {findMentions} from './mentions.js';
import {Stream} from './stream.js';

const MAX_MACRO_TEXT = 400;

/** The file's macros as symbols, without its include guard. */
export function readDefines(
  directives: Directive[],
  {reader, annotator}: FileContext,
  scope: MacroScope,
  maxNesting: number,
): Declaration[] {
  const {lines} = reader.stream;
  return directives.flatMap((directive, i) => {
    const macro = directive.name === 'define' ? toMacro(directive.tokens) : undefined;
    const before = directives[i - 1];
    const isGuard =
      macro?.body.length === 0 && before?.name.startsWith('if') && before.tokens.some(({text}) => text === macro.name);
    if (!macro || isGuard) return [];
    const line = lines.lineAt(directive.from);
    const body = new Stream(macro.body, lines, maxNesting);
    const whole = {from: 0, to: macro.body.length};
    const text = spell(macro.body);
    const declaration: Declaration = {
      kind: 'macro',
      name: macro.name,
      scope: '',
      line,
      lines: [line, lines.lineAt(directive.to)],
      at: directive.tokens[0]!.at,
      ...annotator.describeDirective(directive),
      params: macro.params?.map((param) => ({name: param === '__VA_ARGS__' ? '...' : param})),
      init: {expr: UNKNOWN, text: text.length > MAX_MACRO_TEXT ? `${text.slice(0, MAX_MACRO_TEXT)}…` : text},
      isConstant: scope.isConstant(macro, directive.to) || undefined,
      mentions: findMentions(body, [whole], (word) => !!macro.params?.includes(word), reader.dialect),
    };
    if (declaration.isConstant) readValue({reader: reader.over(body), annotator}, declaration, whole);
    return [declaration];
  });
}
