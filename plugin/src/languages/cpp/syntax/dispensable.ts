import type {Dialect} from '../../../meaning/dialect.js';
import type {Stream} from './stream.js';
import {dispensableIn, MAY_BE_DISPENSABLE, type Dispensable} from '../preprocess/vocabulary.js';

/** If a word starts here that the grammar can do without, the index after it. */
export function skipMasked(stream: Stream, i: number, dialect: Dialect): number | undefined {
  if (i >= stream.tokens.length) return undefined;
  const {kind, text, traits} = stream.tokens[i]!;
  if (kind !== 'word')
    return text === '[' && stream.text(i + 1) === '[' && stream.closer[i] === stream.closer[i + 1]! + 1
      ? stream.after(i)
      : undefined;
  const sort = traits & MAY_BE_DISPENSABLE ? dispensableIn(dialect).get(text) : undefined;
  return sort && skipDispensable(stream, i, sort);
}

function skipDispensable(stream: Stream, i: number, sort: Dispensable): number | undefined {
  const next = stream.text(i + 1);
  switch (sort) {
    case 'specifier':
      // `explicit(N > 1) Tile()`
      return next === '(' && stream.text(i) === 'explicit' ? stream.after(i + 1) : i + 1;
    case 'extern':
      return next.startsWith('"') ? i + 2 : i + 1;
    case 'template':
      return next === '<' ? stream.after(i + 1) : i + 1;
    case 'attribute':
      return next === '(' ? stream.after(i + 1) : i + 1;
    case 'requires':
      return endOfConstraint(stream, i + 1);
    case 'qualifier':
      // Not every qualifier is a reserved word: Metal has `thread`, and code has `thread.x`.
      return stream.text(i).startsWith('_') ||
        !/^([.,;=()[]|::|->)$/.test(next) ||
        (next === ';' && /^(\)|const)$/.test(stream.text(i - 1)) && stream.text(i) === 'thread') ||
        (next === '=' && /^(default|delete)$/.test(stream.text(i + 2)))
        ? i + 1
        : undefined;
    case 'final':
      return (/^([{;:]|override|final)$/.test(next) ||
        (next === '=' &&
          /^(\)|const|noexcept)$/.test(stream.text(i - 1)) &&
          /^(0|default|delete)$/.test(stream.text(i + 2)))) &&
        !TYPE_BEFORE_NAME.test(stream.text(i - 1))
        ? i + 1
        : undefined;
  }
}

const TYPE_BEFORE_NAME = /^(int|bool|float|double|return|[-+*/]?=|[.*+?/-]|->)$/;

/** Whether this brace is that of `requires { ... }` or `requires (T a) { ... }`, and no function's. */
export function opensRequirements(stream: Stream, brace: number): boolean {
  let start = brace - 1;
  if (stream.text(start) !== ')') return stream.text(start) === 'requires';
  while (start > 0 && brace - start < 200 && stream.closer[start] !== brace - 1) start--;
  // After a single `requires`, the parentheses hold the constraint itself: `void f() requires (N > 0) {}`.
  return (
    stream.text(start - 1) === 'requires' &&
    /^(requires|&&|\|\||and|or|=)$/.test(stream.text(start - 2)) &&
    (stream.text(start - 2) !== '&&' || stream.text(start - 3) !== ')')
  );
}

function endOfConstraint(stream: Stream, from: number): number {
  let i = from;
  for (let expectsOperand = true; i < stream.tokens.length; i = stream.after(i)) {
    const text = stream.text(i);
    if (/^(&&|\|\||and|or|not|::|!|requires|template)$/.test(text)) expectsOperand = true;
    else if (text === '<' || (text === '{' && !expectsOperand && opensRequirements(stream, i))) continue;
    else if (expectsOperand) expectsOperand = false;
    else break;
  }
  return i;
}
