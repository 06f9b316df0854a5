import type {Parser, Tree} from 'web-tree-sitter';
import type {Budget} from '../../budget.js';
import {withTree} from '../../grammars.js';
import type {Span} from '../preprocess/tokens.js';
import type {Context} from './mask.js';
import type {Word} from './names.js';

/** A named node of a syntax tree, over a span of words. Its type and field are those of tree-sitter's C++ grammar. */
export interface Shape extends Span {
  type: string;
  field: string | null;
  children: Shape[];
}

/** The code that puts a statement in its context, and the node whose children are then the statement. */
const FRAMES: Record<Context, [before: string, after: string, holder: string]> = {
  file: ['', '', 'translation_unit'],
  class: ['struct x { ', '};', 'field_declaration_list'],
  body: ['void x ( ) { ; ', '}', 'compound_statement'],
  list: ['int x = { ', '};', 'initializer_list'],
};

const LEAVES = /^((type_|field_)?identifier|(number|string)_literal|primitive_type)$/;
const MAX_REMEMBERED = 100_000;

/** Masked statements repeat so often, in one file and across files, that most have been parsed before. */
const remembered = new Map<string, {shapes: Shape[] | null; steps: number}>();

function toShapes(tree: Tree, masks: string[], context: Context): Shape[] {
  const [before, , holder] = FRAMES[context];
  const wordAt = new Map<number, number>();
  let offset = before.length;
  masks.forEach((mask, index) => {
    wordAt.set(offset, index);
    offset += mask.length + 1;
  });
  wordAt.set(offset, masks.length);

  const holding = context === 'file' ? tree.rootNode : tree.rootNode.descendantsOfType(holder)[0];
  const top: Shape[] = [];
  // Each question to a node crosses into WebAssembly, which costs more than the parse, so few are asked.
  const pending = holding ? [{parent: holding, shapes: top}] : [];
  for (const {parent, shapes} of pending) {
    parent.namedChildren.forEach((node, i) => {
      const from = wordAt.get(node.startIndex) ?? -1;
      const to = wordAt.get(node.endIndex + 1) ?? -1;
      if (from < 0 || to <= from) return;
      const shape: Shape = {type: node.type, field: parent.fieldNameForNamedChild(i), from, to, children: []};
      shapes.push(shape);
      if (!LEAVES.test(shape.type)) pending.push({parent: node, shapes: shape.children});
    });
  }
  return top;
}

/** What tree-sitter makes of a masked statement, or null if it is not well-formed C++. */
export function shapesOf(parser: Parser, words: Word[], context: Context, budget: Budget): Shape[] | null {
  const masks = words.map(({mask}) => mask);
  const [before, after] = FRAMES[context];
  const code = `${before}${masks.join(' ')} ${after}`;
  const key = `${context} ${code}`;
  const known = remembered.get(key);
  // A known statement costs what it did when it was parsed, or the count would depend on what this thread read before.
  budget.spend(words.length + (known?.steps ?? 0));
  if (known) return known.shapes;

  const {spent} = budget;
  const shapes = withTree(parser, code, budget, (tree) =>
    tree.rootNode.hasError ? null : toShapes(tree, masks, context),
  );
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  remembered.set(key, {shapes, steps: budget.spent - spent});
  return shapes;
}
