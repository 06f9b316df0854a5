import type {Body} from '../../../facts/body.js';
import {UNKNOWN, type Expr} from '../../../facts/expressions.js';
import type {Declaration} from '../../../facts/file.js';
import type {Span} from '../preprocess/tokens.js';
import type {StatementParser} from '../syntax/statements.js';
import {readDeclarator, readParams} from './declarators.js';
import {qualifierOf, templateArgsOf} from './types.js';

/** `template void scale<float>(float*);` or `template class Tile<4>;`, as a function that calls what it names. */
export function readInstantiation(reader: StatementParser, span: Span, scope: string): Declaration | undefined {
  const [node] = reader.read(span, 'file')?.nodes ?? [];
  const declarator = node?.field('declarator');
  const {name = node?.field('name')?.first, signature} = declarator ? readDeclarator(declarator) : {};
  if (!name?.name) return undefined;
  const params = signature ? readParams(reader, signature.field('parameters')!).params : [];
  const line = reader.stream.line(name.from);
  const callee: Expr = {
    op: 'name',
    name: name.name,
    args: templateArgsOf(reader, name),
    scope: name.last! > name.from + 1 ? qualifierOf(reader, name) : undefined,
  };
  const args = params.map(({type}): Expr => ({op: 'cast', type: type!, of: UNKNOWN}));
  const calls = signature ? [{callee, args, line}] : [];
  const body: Body = {locals: [], calls, statements: [{op: 'do', expr: signature ? {op: 'call', index: 0} : callee}]};
  return {kind: 'function', name: '', scope, line, lines: [line, line], params: [], body};
}
