import type {Parser, Tree} from 'web-tree-sitter';
import type {Budget} from '../../budget.js';
import {withTree} from '../../grammars.js';
import type {Context} from '../mask.js';
import {makeShape, type Shape} from './shape.js';

/** The code that puts a phrase in its context, and the node whose children are then the phrase. */
const FRAMES: Record<Context, [before: string, after: string, holder: string]> = {
  file: ['', '', 'translation_unit'],
  class: ['struct x { ', '};', 'field_declaration_list'],
  body: ['void x ( ) { ; ', '}', 'compound_statement'],
  list: ['int x = { ', '};', 'initializer_list'],
};

const LEAVES = /^((type_|field_)?identifier|(number|string)_literal|primitive_type)$/;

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
  const top = makeShape(holder, 0, masks.length, []);
  // Each question to a node crosses into WebAssembly, which costs more than the parse, so few are asked.
  const pending = holding ? [{node: holding, shape: top}] : [];
  for (let next; (next = pending.pop());) {
    const parent = next;
    parent.node.namedChildren.forEach((node, i) => {
      const from = wordAt.get(node.startIndex) ?? -1;
      const to = wordAt.get(node.endIndex + 1) ?? -1;
      if (from < 0 || to <= from) return;
      const shape = makeShape(node.type, from, to, []);
      shape.field = parent.node.fieldNameForNamedChild(i);
      parent.shape.children.push(shape);
      if (!LEAVES.test(shape.type)) pending.push({node, shape});
    });
  }
  return top.children;
}

/** What tree-sitter makes of a masked phrase, or null if it is not well-formed C++. */
export function parseFully(parser: Parser, masks: string[], context: Context, budget: Budget): Shape[] | null {
  const [before, after] = FRAMES[context];
  return withTree(parser, `${before}${masks.join(' ')} ${after}`, budget, (tree) =>
    tree.rootNode.hasError ? null : toShapes(tree, masks, context),
  );
}
