import {addAll} from '../../../model/collections.js';
import {LimitError} from '../../../model/diagnostics.js';
import type {ParseOptions} from '../../../model/options.js';
import type {Lines} from '../../../sources/lines.js';
import {tooDeep} from '../../grammars.js';
import type {Macro} from './definition.js';
import type {MacroScope} from './macros.js';
import {withoutRepeats} from './repeats.js';
import {makeToken, spell, type Origin, type Token} from './tokens.js';

/** How deep the macros that only rescan may call each other. */
const MOST_STEPS = 8;

/** The arguments of the call that opens at `open`, and the index after it. */
function readArguments(tokens: Token[], open: number, macro: Macro): {args: Token[][]; end: number} | undefined {
  let arg: Token[] = [];
  const args = [arg];
  for (let i = open + 1, depth = 0; i < tokens.length; i++) {
    const token = tokens[i]!;
    if (token.text === ')' && depth-- === 0) return {args, end: i + 1};
    if (token.text === '(') depth++;
    if (token.text === ',' && depth === 0 && args.length < macro.params!.length + (macro.isVariadic ? 0 : 1))
      args.push((arg = []));
    else arg.push(token);
  }
  return undefined;
}

function isBranch({kind}: Token): boolean {
  return kind === 'branch';
}

/** Adds what one token of a macro's body stands for. `left` is the token that `##` joins it to. */
function addPiece(
  output: Token[],
  piece: Token[],
  left: Token | undefined,
  hasSpace: boolean,
  at: number,
  origin: Origin,
): void {
  const first = piece[0];
  // `f(a, ##__VA_ARGS__)` loses its comma if there are no more arguments.
  if (left?.text === ',' && !first) output.pop();
  if (!first) return;
  if (left && left.text !== ',')
    output[output.length - 1] = makeToken(left.kind, left.text + first.text, at, left.hasSpace, origin);
  else output.push(first.hasSpace === hasSpace ? first : {...first, hasSpace});
  for (let i = 1; i < piece.length; i++) output.push(piece[i]!);
}

/** `__VA_OPT__(,)` becomes `,` if the call has variadic arguments, and else nothing. */
function settleOptions(tokens: Token[], hasRest: boolean): void {
  for (let at; (at = tokens.findIndex(({text}) => text === '__VA_OPT__')) >= 0;) {
    const inside = readArguments(tokens, at + 1, {name: '', params: [''], isVariadic: true, body: []});
    tokens.splice(at, (inside?.end ?? at + 1) - at, ...(hasRest ? (inside?.args[0] ?? []) : []));
  }
}

function markLast(tokens: Token[], mark: Origin): void {
  const last = tokens.pop()!;
  tokens.push({...last, origin: {...last.origin, ...mark}});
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

  /** `active` names the macros that are being expanded, which are not expanded again. */
  expand(tokens: Token[], active: string[] = [], depth: number = 0): Token[] {
    const output: Token[] = [];
    for (let i = 0; i < tokens.length;) {
      const at = this.nextName(tokens, i);
      if (i === 0 && at === tokens.length) return tokens;
      for (const end = Math.min(at + 1, tokens.length); i < end; i++) output.push(tokens[i]!);
      if (at === tokens.length) break;
      if (tokens[at]!.origin.isDeferred) markLast(output, {isDeferred: undefined});
      // An expansion may end in the name of a macro whose arguments follow it: `CAT(LAUNCH_, 2)(x)`.
      for (let next = this.replaceLast(output, tokens, i, active, depth); next !== undefined;) {
        i = next;
        next =
          tokens[i]?.text === '(' && output.at(-1)?.at === tokens[at]!.at && !output.at(-1)!.origin.isDeferred
            ? this.replaceLast(output, tokens, i, active, depth)
            : undefined;
      }
    }
    return output;
  }

  /** The index of the next word that may name a macro. */
  private nextName(tokens: Token[], from: number): number {
    let i = from;
    while (i < tokens.length && (tokens[i]!.kind !== 'word' || !this.macros.mayDefine(tokens[i]!.text))) i++;
    return i;
  }

  /** If the last token of `output` calls a macro, expands it there and returns the index after the call. */
  private replaceLast(
    output: Token[],
    input: Token[],
    next: number,
    active: string[],
    depth: number,
  ): number | undefined {
    const name = output[output.length - 1]!;
    const macro = name.kind === 'word' && !name.origin.isFinal ? this.macros.find(name.text, name.at) : undefined;
    // An instruction may start in a macro: `asm(STORE ".f32 [%0], %1;" :: "l"(p), "f"(x))`.
    const isInstruction = (): boolean =>
      output.at(-2)?.text === '(' && /^(__)?(asm|volatile)(__)?$/.test(output.at(-3)?.text ?? '');
    if (!macro || (this.macros.isConstant(macro, name.at) && !isInstruction())) return undefined;
    // `#define lib CAT(lib_, BUILD_TAG)` hides a namespace from other builds. Readers know it by its plain name.
    const following = input[next]?.text;
    const isScope = following === '::' || output.at(-2)?.text === 'namespace';
    if (isScope && /^[a-z]/.test(name.text) && macro.body[1]?.text === '(') return undefined;
    if (active.includes(name.text)) {
      markLast(output, {isFinal: true});
      return undefined;
    }
    const call = !macro.params
      ? {args: [], end: next}
      : following === '('
        ? readArguments(input, next, macro)
        : undefined;
    if (!call || call.args.length > Math.max(1, macro.params?.length ?? 0)) return undefined;
    if (depth > this.limits.maxNesting) throw tooDeep(this.limits.maxNesting, this.lines.lineAt(name.at));

    const isRescan = this.onlyRescans(macro, name.at);
    const {substituted, expandedArgs} = isRescan
      ? {substituted: this.settle(call.args[0]!, active, depth + 1), expandedArgs: []}
      : this.substitute(macro, name, call.args, active, depth + 1);
    const expansion = withoutRepeats(
      this.expand(substituted, active.concat(name.text), depth + 1),
      expandedArgs,
      name.at,
    );
    if ((this.budget -= expansion.length + 1) < 0) {
      throw new LimitError(
        `its macros expand to over ${this.limits.maxMacroTokens} tokens (option "maxMacroTokens")`,
        this.lines.lineAt(name.at),
      );
    }
    if (!name.origin.isMade) this.uses.push(name);
    const first = expansion.at(0);
    if (first) {
      const {written: inner} = first.origin;
      // Branch marks are taken out later, which would spoil the length.
      const isCountable = !expansion.some(isBranch);
      const written = isCountable
        ? {
            name: name.text,
            tokens: input,
            from: next,
            to: call.end,
            length: expansion.length,
            inner,
            libraryArguments:
              macro.isOfLibrary || this.macros.isConstant(macro, name.at)
                ? () => new Expander(this.macros, this.limits, this.lines).expand(input.slice(next, call.end), active)
                : undefined,
          }
        : undefined;
      expansion[0] = {...first, hasSpace: name.hasSpace, origin: {...first.origin, written}};
    }
    output.pop();
    const before = output.at(-1);
    if (!first && before?.kind === 'word' && this.macros.mayDefine(before.text)) markLast(output, {isDeferred: true});
    addAll(output, expansion);
    return call.end;
  }

  /** `#define EVAL(...) STEP(STEP(__VA_ARGS__))`, where `STEP` gives back its arguments, lets a macro recurse. */
  private onlyRescans({params, isVariadic, body}: Macro, at: number, depth: number = 0): boolean {
    const calls = (body.length - 1) / 3;
    const isStep = (i: number): boolean => {
      const step = depth < MOST_STEPS && body[2 * i + 1]!.text === '(' && this.macros.find(body[2 * i]!.text, at);
      return !!step && this.onlyRescans(step, at, depth + 1);
    };
    return (
      !!isVariadic &&
      params!.length === 1 &&
      body[2 * calls]?.text === params![0] &&
      (depth > 0 || calls > 1) &&
      Array.from({length: calls}, (_, i) => i).every(isStep)
    );
  }

  /** Scans until nothing is left to expand. Such a macro's hundreds of scans would use up the file's budget. */
  private settle(tokens: Token[], active: string[], depth: number): Token[] {
    let settled = tokens;
    for (let before; before !== this.budget; settled = this.expand(settled, active, depth)) before = this.budget;
    return settled.map((token, i) => (i > 0 ? token : {...token, origin: {...token.origin, isRehashed: true}}));
  }

  private substitute(
    macro: Macro,
    name: Token,
    args: Token[][],
    active: string[],
    depth: number,
  ): {substituted: Token[]; expandedArgs: Token[][]} {
    const {params = [], body, isUnsure, hasRivalLaunch, rivalCallees, rivalVariables, hashedAs} = macro;
    const origin = {
      isMade: true,
      isUnsure: isUnsure ?? name.origin.isUnsure,
      hasRivalLaunch,
      rivalCallees,
      rivalVariables,
    };
    const expanded: (Token[] | undefined)[] = [];
    const output: Token[] = [];
    let previousIsEmpty = false;
    for (let i = 0; i < body.length; i++) {
      const {kind, text, hasSpace, traits} = body[i]!;
      const before = body[i - 1]?.text;
      const after = body[i + 1]?.text ?? '';
      if (text === '##' || (text === '#' && params.includes(after))) continue;
      const param = params.indexOf(text);
      if (param < 0 && before !== '##') {
        const own = i === 0 && hashedAs ? {...origin, hashedAs} : origin;
        output.push(makeToken(kind, text, name.at, hasSpace, own, traits));
        previousIsEmpty = false;
        continue;
      }
      const arg = args[param] ?? [];
      let piece: Token[];
      if (param < 0) piece = [makeToken(kind, text, name.at, hasSpace, origin, traits)];
      else if (before === '#') piece = [makeToken('string', JSON.stringify(spell(arg)), name.at, true, origin)];
      else if (before === '##' || after === '##') piece = arg;
      else piece = expanded[param] ??= this.expand(arg, active, depth);
      const left: Token | undefined = before === '##' && !previousIsEmpty ? output.at(-1) : undefined;
      addPiece(output, piece, left, hasSpace, name.at, origin);
      previousIsEmpty = piece.length === 0 && !left;
    }
    if (macro.isVariadic) settleOptions(output, !!args[params.length - 1]?.length);
    return {substituted: output, expandedArgs: expanded.filter((arg) => arg !== undefined)};
  }
}
