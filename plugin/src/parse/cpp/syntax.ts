import type {Parser, Tree} from 'web-tree-sitter';
import {withTree, type Deadline} from '../grammars.js';
import type {Span} from './lexer.js';
import type {Context} from './mask.js';
import type {Word} from './names.js';

/** A named node of a syntax tree, over a span of words. */
interface Shape extends Span {
  type: string;
  field: string | null;
  children: Shape[];
}

/** A node of one phrase's tree. Its `from` and `to` are token indexes. */
export class Syntax implements Span {
  constructor(
    private readonly shape: Shape,
    private readonly words: Word[],
  ) {}

  get type(): string {
    return this.shape.type;
  }

  get first(): Word {
    return this.words[this.shape.from]!;
  }

  get last(): Word {
    return this.words[this.shape.to - 1]!;
  }

  /** The word right after the node: the sign after a left operand, say. */
  get following(): Word | undefined {
    return this.words[this.shape.to];
  }

  get from(): number {
    return this.first.from;
  }

  get to(): number {
    return this.last.to;
  }

  get children(): Syntax[] {
    return this.shape.children.map((child) => new Syntax(child, this.words));
  }

  field(name: string): Syntax | undefined {
    const child = this.shape.children.find(({field}) => field === name);
    return child && new Syntax(child, this.words);
  }

  fields(name: string): Syntax[] {
    return this.shape.children.filter(({field}) => field === name).map((child) => new Syntax(child, this.words));
  }

  child(type: string): Syntax | undefined {
    const child = this.shape.children.find((shape) => shape.type === type);
    return child && new Syntax(child, this.words);
  }
}

/** The code that puts a phrase in its context, and the node whose children are then the phrase. */
const FRAMES: Record<Context, [before: string, after: string, holder: string]> = {
  file: ['', '', 'translation_unit'],
  class: ['struct x { ', '};', 'field_declaration_list'],
  body: ['void x ( ) { ; ', '}', 'compound_statement'],
  list: ['int x = { ', '};', 'initializer_list'],
};

const LEAVES = /^((type_|field_)?identifier|(number|string)_literal|primitive_type)$/;

function toShapes(tree: Tree, words: Word[], context: Context): Shape[] {
  const [before, , holder] = FRAMES[context];
  const wordAt = new Map<number, number>();
  let offset = before.length;
  words.forEach(({mask}, index) => {
    wordAt.set(offset, index);
    offset += mask.length + 1;
  });
  wordAt.set(offset, words.length);

  const holding = context === 'file' ? tree.rootNode : tree.rootNode.descendantsOfType(holder)[0];
  const top: Shape = {type: holder, field: null, from: 0, to: words.length, children: []};
  // Each question to a node crosses into WebAssembly, which costs more than the parse, so few are asked.
  const pending = holding ? [{node: holding, shape: top}] : [];
  for (let next; (next = pending.pop());) {
    const parent = next;
    parent.node.namedChildren.forEach((node, i) => {
      const from = wordAt.get(node.startIndex) ?? -1;
      const to = wordAt.get(node.endIndex + 1) ?? -1;
      if (from < 0 || to <= from) return;
      const shape: Shape = {type: node.type, field: parent.node.fieldNameForNamedChild(i), from, to, children: []};
      parent.shape.children.push(shape);
      if (!LEAVES.test(shape.type)) pending.push({node, shape});
    });
  }
  return top.children;
}

const MAX_REMEMBERED = 100_000;

/** Masked phrases repeat so often, in one file and across files, that most are never given to the parser. */
const remembered = new Map<string, Shape[] | null>();

/** The phrase's nodes, or undefined if it is not well-formed C++. */
export function parseWords(parser: Parser, words: Word[], context: Context, deadline: Deadline): Syntax[] | undefined {
  const [before, after] = FRAMES[context];
  let text = before;
  for (const {mask} of words) text += `${mask} `;
  text += after;
  let shapes = remembered.get(text);
  if (shapes === undefined) {
    shapes = withTree(parser, text, deadline, (tree) =>
      tree.rootNode.hasError ? null : toShapes(tree, words, context),
    );
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    remembered.set(text, shapes);
  }
  return shapes?.map((shape) => new Syntax(shape, words));
}
