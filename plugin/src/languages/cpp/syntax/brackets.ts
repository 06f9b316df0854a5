import type {Lines} from '../../../sources/lines.js';
import {tooDeep} from '../../grammars.js';
import type {Token} from '../preprocess/tokens.js';
import {Angles, type Opener} from './angles.js';

const OPENER_OF: Record<string, string> = {')': '(', ']': '[', '}': '{'};

export interface Pairs {
  /** For each opener, the index of its closer, and otherwise 0. */
  closer: Int32Array;
  /** Braces that have no partner. */
  strays: Token[];
}

/** Pairs brackets with a stack. A `<` waits there too, and is dropped if it turns out to compare. */
class Pairer {
  readonly pairs: Pairs;
  private readonly open: Opener[] = [];
  private readonly angles: Angles;
  /** How many of the open brackets are surely brackets. */
  private depth = 0;
  private lastTemplateEnd = -1;

  constructor(
    private readonly tokens: Token[],
    private readonly lines: Lines,
    private readonly maxNesting: number,
  ) {
    this.pairs = {closer: new Int32Array(tokens.length), strays: []};
    this.angles = new Angles(tokens, lines);
  }

  take(index: number, text: string): void {
    const {open, angles} = this;
    const top = open.at(-1);
    if (text === '(' || text === '[' || text === '{') {
      open.push({index, text});
      this.requireShallow(++this.depth, index);
    } else if (text === ')' || text === ']' || text === '}') this.closeBracket(index, text);
    else if (text === ';') this.dropAngles();
    else if (text === '<<<' || (text === '<' && angles.mayOpen(index))) open.push({index, text});
    else if (text === '>') {
      if (this.tokens[index - 1]?.text !== 'operator' && !this.closeLaunch(index)) this.closeAngle(index);
    } else if (top?.text === '<' && angles.castsDoubt(text, top, open.at(-2)?.text === '<')) top.isDoubtful = true;
  }

  /** A brace that is never closed runs to the end of the file. */
  finish(): void {
    for (const {index} of this.open.filter(({text}) => text === '{')) {
      this.pairs.closer[index] = this.tokens.length;
      this.pairs.strays.push(this.tokens[index]!);
    }
  }

  private requireShallow(depth: number, index: number): void {
    if (depth > this.maxNesting) throw tooDeep(this.maxNesting, this.lines.lineAt(this.tokens[index]!.at));
  }

  /** A `<` that is still open at a semicolon or a closing bracket was a comparison. */
  private dropAngles(): void {
    while (this.open.at(-1)?.text === '<') this.open.pop();
  }

  private closeBracket(index: number, text: string): void {
    const {open} = this;
    this.dropAngles();
    // A brace also ends whatever was left open inside it, so that a missing `)` spoils one block only.
    const at = text === '}' ? open.findLastIndex((opener) => opener.text === '{') : open.length - 1;
    if (open[at]?.text === OPENER_OF[text]) {
      this.pairs.closer[open[at]!.index] = index;
      while (open.length > at) if (open.pop()!.text !== '<') this.depth--;
    } else if (text === '}') this.pairs.strays.push(this.tokens[index]!);
  }

  /** The last three of a run of `>` close a launch, whatever is open in it: `k<<<n < 8 ? 1 : 2, 32>>>(p)`. */
  private closeLaunch(index: number): boolean {
    const {open, tokens} = this;
    if (tokens[index + 1]?.text !== '>' || tokens[index + 2]?.text !== '>' || tokens[index + 3]?.text !== '(')
      return false;
    const at = open.findLastIndex(({text}) => text !== '<');
    if (open[at]?.text !== '<<<') return false;
    this.pairs.closer[open.splice(at)[0]!.index] = index + 2;
    return true;
  }

  private closeAngle(index: number): void {
    const {open, angles} = this;
    const [outer, top] = [open.at(-2), open.at(-1)];
    if (top?.text !== '<' || angles.startsGreaterOrEqual(index, top)) return;
    const isNested = outer?.text === '<';
    if (isNested && angles.comparesInsideTemplate(top, outer)) {
      open.pop();
      this.closeAngle(index);
    } else if (angles.closes(top, index, isNested, this.lastTemplateEnd === index - 1)) {
      this.requireShallow(open.length, index);
      this.pairs.closer[open.pop()!.index] = this.lastTemplateEnd = index;
    }
  }
}

export function pairBrackets(tokens: Token[], lines: Lines, maxNesting: number): Pairs {
  const pairer = new Pairer(tokens, lines, maxNesting);
  tokens.forEach(
    ({kind, text}, index) => (kind === 'punctuation' || text === 'and' || text === 'or') && pairer.take(index, text),
  );
  pairer.finish();
  return pairer.pairs;
}
