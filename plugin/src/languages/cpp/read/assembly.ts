import type {Condition} from '../../../facts/conditions.js';
import type {Expr, Snippet} from '../../../facts/expressions.js';
import type {BodyBuilder} from '../../body-builder.js';
import type {Span} from '../preprocess/tokens.js';
import type {Stream} from '../syntax/stream.js';

/** Notes the instructions of an `asm` statement, and what its constraints say about its operands. */
export function readAssembly(
  stream: Stream,
  {from, to}: Span,
  builder: BodyBuilder,
  readList: (span: Span) => Snippet[],
  condition: Condition | undefined,
): void {
  let text = '';
  for (let i = from; i < to; i = stream.after(i)) {
    if (stream.tokens[i]!.kind !== 'string') continue;
    if (stream.text(i + 1) !== '(') text += ` ${stream.text(i)}`;
    else {
      const local = stream.closer[i + 1] === i + 3 ? builder.find(stream.text(i + 2)) : undefined;
      const operands: Expr[] =
        local === undefined ? readList(stream.inside(i + 1)).map(({expr}) => expr) : [{op: 'local', index: local}];
      for (const operand of operands)
        builder.use(
          operand,
          stream.text(i).includes('=') ? 'write' : stream.text(i).includes('+') ? 'update' : 'store',
        );
    }
  }
  const instructions = new Set(text.replace(/\\[nt]/g, ' ').match(/%?\b[a-z]\w*(?:[._]\w+){1,3}/g));
  (builder.body.assembly ??= []).push({
    text: [...instructions].join(' '),
    line: stream.line(from - 1),
    condition,
    guard: builder.guard,
  });
}
