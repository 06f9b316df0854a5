import {UNKNOWN} from '../../../facts/expressions.js';
import type {Declaration} from '../../../facts/file.js';
import {hashBody} from '../../../model/body-hash.js';
import type {Macro} from '../preprocess/definition.js';
import type {Directive} from '../preprocess/lexer.js';
import type {MacroScope} from '../preprocess/macros.js';
import {spell} from '../preprocess/tokens.js';
import {Stream} from '../syntax/stream.js';
import type {FileContext} from './context.js';
import {readValue} from './functions.js';
import {toLiteral} from './literals.js';
import {findMentions} from './mentions.js';
import {readType} from './types.js';

const MAX_MACRO_TEXT = 400;

/** Adds what a macro's body names, and its value if it is a constant. */
function readMacroBody(declaration: Declaration, macro: Macro, {reader}: FileContext, maxNesting: number): void {
  // Headers of a library's constants have these by the thousand: `#define GL_RGBA 0x1908`.
  if (macro.body.length === 1 && macro.body[0]!.kind === 'number') {
    const {text} = macro.body[0]!;
    if (declaration.isConstant)
      Object.assign(declaration, {
        init: {expr: toLiteral(text), text},
        standsFor: {kind: 'value', words: [text], text},
      });
    return;
  }
  if (macro.body.length === 0) return;
  const body = new Stream(macro.body, reader.stream.lines, maxNesting);
  const whole = {from: 0, to: macro.body.length};
  declaration.mentions = findMentions(body, [whole], new Set(macro.params), reader.dialect);
  if (!declaration.isConstant) return;
  readValue({reader: reader.over(body)}, declaration, whole);
  declaration.standsFor = readType(reader.over(body), whole);
}

/** The file's macros as symbols, without its include guard. */
export function readDefines(
  directives: Directive[],
  file: FileContext,
  scope: MacroScope,
  maxNesting: number,
): Declaration[] {
  const {lines} = file.reader.stream;
  const declarations: Declaration[] = [];
  directives.forEach((directive, i) => {
    const macro = scope.definedBy(directive);
    const before = i > 0 ? directives[i - 1] : undefined;
    const isTested = before?.name.startsWith('if') && before.tokens.some(({text}) => text === macro?.name);
    if (!macro || (isTested && macro.body.length === 0)) return;
    const line = lines.lineAt(directive.from);
    const text = spell(macro.body);
    const {doc, condition} = file.annotator.describeDirective(directive);
    const span: Declaration['lines'] = [line, lines.lineAt(directive.to)];
    const init = {expr: UNKNOWN, text: text.length > MAX_MACRO_TEXT ? `${text.slice(0, MAX_MACRO_TEXT)}…` : text};
    const declaration: Declaration = {
      kind: 'macro',
      name: macro.name,
      scope: '',
      line,
      lines: span,
      span: [directive.from, directive.tokens.at(-1)!.at],
      at: directive.tokens[0]!.at,
      doc,
      condition,
      params: macro.params?.map((param) => ({name: param === '__VA_ARGS__' ? '...' : param})),
      init,
      bodyHash: text.length > MAX_MACRO_TEXT ? hashBody(macro.body, false).bodyHash : undefined,
      isDefault: isTested || undefined,
      isConstant: scope.isConstant(macro, directive.to) || undefined,
    };
    readMacroBody(declaration, macro, file, maxNesting);
    declarations.push(declaration);
  });
  return declarations;
}
