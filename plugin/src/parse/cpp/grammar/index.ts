import type {Parser} from 'web-tree-sitter';
import type {Budget} from '../../budget.js';
import type {Context} from '../mask.js';
import type {Word} from '../names.js';
import {parseFully} from './full.js';
import {parsePlainly} from './plain-statements.js';
import type {Shape} from './shape.js';

interface Known {
  context: Context;
  masks: string[];
  shapes: Shape[] | null;
  steps: number;
}

const MAX_REMEMBERED = 100_000;
/** Masked phrases repeat so often, in one file and across files, that most are parsed already. They go by a hash. */
const remembered = new Map<number, Known>();
const sighted = new Uint8Array(0x100000);

function hashOf(words: Word[], context: Context): number {
  let hash = context.charCodeAt(0);
  for (let i = 0; i < words.length; i++) {
    const {mask} = words[i]!;
    hash =
      Math.imul(
        hash ^ (mask.charCodeAt(0) + (mask.charCodeAt(mask.length - 1) << 7) + (mask.length << 14)),
        0x01000193,
      ) ^
      (hash >>> 15);
  }
  return hash >> 2;
}

/** `map` gives another kind of array once it is optimised, and all that reads them would be compiled again. */
function masksOf(words: Word[]): string[] {
  const masks: string[] = [];
  for (let i = 0; i < words.length; i++) masks.push(words[i]!.mask);
  return masks;
}

function isOf({masks}: Known, words: Word[]): boolean {
  for (let i = 0; i < words.length; i++) if (masks[i] !== words[i]!.mask) return false;
  return masks.length === words.length;
}

/** The phrase's nodes, or null if it is not well-formed C++. */
export function shapesOf(parser: Parser, words: Word[], context: Context, budget: Budget): Shape[] | null {
  const hash = hashOf(words, context);
  const known = remembered.get(hash);
  budget.spend(words.length);
  if (known?.context === context && isOf(known, words)) {
    // It costs what it did when it was parsed, or the count would depend on which files this thread read before.
    budget.spend(known.steps);
    return known.shapes;
  }

  const before = budget.spent;
  const masks = masksOf(words);
  const plain = parsePlainly(masks, context);
  const shapes = plain === undefined ? parseFully(parser, masks, context, budget) : plain;
  // Half of them never come again, and to keep one costs more than a plain parse.
  if (plain !== undefined && sighted[hash & 0xfffff]!++ === 0) return shapes;
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  remembered.set(hash, {context, masks: masks.slice(), shapes, steps: budget.spent - before});
  return shapes;
}
