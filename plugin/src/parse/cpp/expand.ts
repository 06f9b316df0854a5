import {LimitError} from '../../model/diagnostics.js';
import type {ParseOptions} from '../../model/options.js';
import type {Lines} from '../../sources/lines.js';
import {tooDeep} from '../grammars.js';
import {copyToken, makeOrigin, makeToken, spell, spellAsWritten, type Token} from './lexer.js';
import type {Macro, MacroScope} from './macros.js';

/** The arguments of the call that opens at `open`, and the index after it. */
function readArguments(tokens: Token[], open: number, macro: Macro): {args: Token[][]; end: number} | undefined {
  const args: Token[][] = [[]];
  for (let i = open + 1, depth = 0; i < tokens.length; i++) {
    const token = tokens[i]!;
    if (token.text === ')' && depth-- === 0) return {args, end: i + 1};
    if (token.text === '(') depth++;
    if (token.text === ',' && depth === 0 && args.length < macro.params!.length + (macro.isVariadic ? 0 : 1))
      args.push([]);
    else args.at(-1)!.push(token);
  }
  return undefined;
}

/** Replaces macro calls as the preprocessor does, within limits, and remembers where each stood. */
export class Expander {
  /** The macro names in the file's own text that were replaced. */
  readonly uses: Token[] = [];
  private budget: number;

  constructor(
    private readonly macros: MacroScope,
    private readonly limits: ParseOptions,
    private readonly lines: Lines,
  ) {
    this.budget = limits.maxMacroTokens;
  }

  expand(tokens: Token[], active: string[] = [], depth: number = 0): Token[] {
    const output: Token[] = [];
    for (let i = 0; i < tokens.length;) {
      const token = tokens[i++]!;
      output.push(token);
      if (token.kind !== 'word' || !this.macros.mayDefine(token.text)) continue;
      // An expansion may end in the name of a macro whose arguments follow it: `CAT(LAUNCH_, 2)(x)`.
      for (let next = this.replaceLast(output, tokens, i, active, depth); next !== undefined;) {
        i = next;
        next =
          tokens[i]?.text === '(' && output.at(-1)?.at === token.at
            ? this.replaceLast(output, tokens, i, active, depth)
            : undefined;
      }
    }
    return output;
  }

  /** If the last token of `output` calls a macro, expands it there and returns the index after the call. */
  private replaceLast(
    output: Token[],
    input: Token[],
    next: number,
    active: string[],
    depth: number,
  ): number | undefined {
    const name = output.at(-1)!;
    const macro = name.kind === 'word' && !name.origin.isFinal ? this.macros.find(name.text, name.at) : undefined;
    if (!macro || this.macros.isConstant(macro, name.at)) return undefined;
    // `#define lib CAT(lib_, BUILD_TAG)` hides a namespace from other builds. Readers know it by its plain name.
    const isScope = input[next]?.text === '::' || output.at(-2)?.text === 'namespace';
    if (isScope && /^[a-z]/.test(name.text) && macro.body[1]?.text === '(') return undefined;
    if (active.includes(name.text)) {
      const {isMade, isUnsure, written} = name.origin;
      output[output.length - 1] = copyToken(name, name.hasSpace, makeOrigin(isMade, isUnsure, true, written));
      return undefined;
    }
    const call = !macro.params
      ? {args: [], end: next}
      : input[next]?.text === '('
        ? readArguments(input, next, macro)
        : undefined;
    if (!call || call.args.length > Math.max(1, macro.params?.length ?? 0)) return undefined;
    if (depth > this.limits.maxNesting) throw tooDeep(this.limits.maxNesting, this.lines.lineAt(name.at));

    const substituted = this.substitute(macro, name, call.args, (arg) => this.expand(arg, active, depth + 1));
    const expansion = this.expand(substituted, [...active, name.text], depth + 1);
    if ((this.budget -= expansion.length + 1) < 0) {
      throw new LimitError(
        `its macros expand to over ${this.limits.maxMacroTokens} tokens (option "maxMacroTokens")`,
        this.lines.lineAt(name.at),
      );
    }
    if (!name.origin.isMade) this.uses.push(name);
    const [first] = expansion;
    if (first) {
      const {isMade, isUnsure, isFinal, written: inner} = first.origin;
      // Branch marks are taken out later, which would spoil the length.
      const isCountable = !expansion.some(({kind}) => kind === 'branch');
      const written = isCountable
        ? {text: name.text + spellAsWritten(input, next, call.end), length: expansion.length, inner}
        : undefined;
      expansion[0] = copyToken(first, name.hasSpace, makeOrigin(isMade, isUnsure, isFinal, written));
    }
    output.pop();
    expansion.forEach((token) => output.push(token));
    return call.end;
  }

  private substitute(
    {params = [], body, isUnsure}: Macro,
    name: Token,
    args: Token[][],
    expand: (arg: Token[]) => Token[],
  ): Token[] {
    const origin = makeOrigin(true, isUnsure ?? name.origin.isUnsure);
    const made = (kind: Token['kind'], text: string, hasSpace: boolean): Token =>
      makeToken(kind, text, name.at, hasSpace, origin);
    const expanded = new Map<number, Token[]>();
    const output: Token[] = [];
    let previousIsEmpty = false;
    body.forEach((token, i) => {
      const before = i > 0 ? body[i - 1]!.text : '';
      const after = i + 1 < body.length ? body[i + 1]!.text : '';
      if (token.text === '##' || (token.text === '#' && params.includes(after))) return;
      const param = params.indexOf(token.text);
      const arg = (param >= 0 && args[param]) || [];
      let piece: Token[];
      if (param < 0) piece = [made(token.kind, token.text, token.hasSpace)];
      else if (before === '#') piece = [made('string', JSON.stringify(spell(arg)), true)];
      else if (before === '##' || after === '##') piece = arg;
      // Code that a macro repeats is read once. Nested `BOOL_SWITCH(flag, B, [&] { ... })` would double at each level.
      else if (expanded.has(param) && arg.some(({text}) => text === ';')) piece = [made('word', '_', true)];
      else piece = expanded.get(param) ?? expanded.set(param, expand(arg)).get(param)!;

      const left = before === '##' && !previousIsEmpty ? output.at(-1) : undefined;
      if (left?.text === ',' && piece.length === 0) output.pop();
      piece.forEach((next, n) => {
        if (n > 0) output.push(next);
        else if (left && left.text !== ',')
          output[output.length - 1] = made(left.kind, left.text + next.text, left.hasSpace);
        else output.push(next.hasSpace === token.hasSpace ? next : copyToken(next, token.hasSpace, next.origin));
      });
      previousIsEmpty = piece.length === 0 && !left;
    });
    // `__VA_OPT__(,)` is taken as empty or not by the last argument.
    for (let at; (at = output.findIndex(({text}) => text === '__VA_OPT__')) >= 0;) {
      const inside = readArguments(output, at + 1, {name: '', params: [''], isVariadic: true, body: []});
      output.splice(
        at,
        (inside?.end ?? at + 1) - at,
        ...(args[params.length - 1]?.length ? (inside?.args[0] ?? []) : []),
      );
    }
    return output;
  }
}
