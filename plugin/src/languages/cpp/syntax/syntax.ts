import type {Span} from '../preprocess/tokens.js';
import type {Shape} from './grammar.js';
import type {Word} from './names.js';

/** A node of one statement's tree. Its `from` and `to` are token indexes. */
export class Syntax implements Span {
  readonly type: string;
  readonly first: Word;
  readonly from: number;
  readonly to: number;

  constructor(
    private readonly shape: Shape,
    private readonly words: Word[],
  ) {
    this.type = shape.type;
    this.first = words[shape.from]!;
    this.from = this.first.from;
    this.to = words[shape.to - 1]!.to;
  }

  get last(): Word {
    return this.words[this.shape.to - 1]!;
  }

  /** The word right after the node: the operator after a left operand, say. */
  get following(): Word | undefined {
    return this.words[this.shape.to];
  }

  get children(): Syntax[] {
    return toNodes(this.shape.children, this.words);
  }

  field(name: string): Syntax | undefined {
    const child = this.shape.children.find(({field}) => field === name);
    return child && new Syntax(child, this.words);
  }

  fields(name: string): Syntax[] {
    return toNodes(
      this.shape.children.filter(({field}) => field === name),
      this.words,
    );
  }

  child(type: string): Syntax | undefined {
    const child = this.shape.children.find((shape) => shape.type === type);
    return child && new Syntax(child, this.words);
  }
}

export function toNodes(shapes: Shape[], words: Word[]): Syntax[] {
  return shapes.map((shape) => new Syntax(shape, words));
}
