import type {Span} from '../tokens.js';

/** A named node of a syntax tree, over a span of words. Its type and field are those of tree-sitter's C++ grammar. */
export interface Shape extends Span {
  type: string;
  field: string | null;
  children: Shape[];
}

export function makeShape(type: string, from: number, to: number, children: Shape[]): Shape {
  return {type, field: null, from, to, children};
}

/** The node, as the given field of its parent. */
export function as(field: string, shape: Shape): Shape {
  shape.field = field;
  return shape;
}
