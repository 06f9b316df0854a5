import type {Body, Call} from '../../../facts/body.js';
import type {Expr, Snippet} from '../../../facts/expressions.js';
import {unique} from '../../../model/collections.js';
import {splitList} from '../../../model/lists.js';
import type {Entity, Resolver} from '../../program.js';

const MAX_ROWS = 40;

const unquoted = (text: string): string => text.replace(/^(["'])(.*)\1$/, '$2');

/** The settings of `Config({"BLOCK": n}, num_warps=4)`. Where a comprehension gives `n` its values, they are listed. */
function toRow({args: [first], texts, keywords = []}: Call, body: Body): Map<string, string> {
  const spell = ({expr, text}: Snippet): string => {
    const range = expr.op === 'local' ? body.locals[expr.index]!.range : undefined;
    return range ? `each of ${range.replace(/^[[(](.*)[\])]$/, '$1')}` : text;
  };
  const named = keywords.find(([name]) => name === 'kwargs')?.[1];
  const {expr, text} = named ?? {expr: first, text: texts?.[0] ?? ''};
  const entries = [
    ...(expr?.op === 'list' && text.startsWith('{')
      ? splitList(text.slice(1, -1).replace(/<<|>>|[<>]/g, encodeURIComponent))
      : []
    ).entries(),
  ];
  return new Map([
    ...entries.flatMap(([i, entry]): [string, string][] => {
      const [, key, value] = /^(.*?): ?(.*)/.exec(entry.replace(/%3[CE]/g, decodeURIComponent)) ?? [];
      const item = (expr as Expr & {op: 'list'}).items[i];
      return key && item ? [[unquoted(key), spell({expr: item, text: value!})]] : [];
    }),
    ...keywords
      .filter(([name]) => name !== 'kwargs' && name !== 'pre_hook')
      .map(([name, value]): [string, string] => [name, spell(value)]),
  ]);
}

/** The configurations of a decorator that takes `configs`: those written there, or in the variable or function it names. */
export function findTuning(kernel: Entity, resolver: Resolver): Entity['tuning'] {
  const {outer, dialect} = kernel;
  const keyword = (call: Call, wanted: string): Snippet | undefined =>
    call.keywords?.find(([name]) => name === wanted)?.[1];
  const tuner = outer?.calls.find(
    (call) => keyword(call, 'configs') ?? (call.callee.op === 'name' && call.callee.name.endsWith('autotune')),
  );
  if (!tuner || !dialect.tuningConfig) return undefined;
  const rowsIn = (body: Body | undefined, from: Entity): Map<string, string>[] =>
    body?.calls
      .filter(
        ({callee}) => callee.op === 'name' && dialect.tuningConfig!.test(resolver.externalName(callee.name, from)),
      )
      .map((call) => toRow(call, body)) ?? [];
  const configs = keyword(tuner, 'configs')?.expr ?? tuner.args[0];
  const source = configs?.op === 'call' ? outer!.calls[configs.index]!.callee : configs;
  const rows = [
    ...rowsIn(outer, kernel),
    ...(source?.op === 'name' ? resolver.lookup(source.name, kernel) : []).flatMap((holder) =>
      rowsIn(holder.body, holder),
    ),
  ].slice(0, MAX_ROWS);
  const columns = unique(rows.flatMap((row) => [...row.keys()]));
  const keys = keyword(tuner, 'key')?.text ?? tuner.texts?.[1] ?? '';
  return {
    keys: splitList(keys.replace(/^[[(](.*)[\])]$/, '$1')).map(unquoted),
    columns,
    rows: rows.map((row) => columns.map((column) => row.get(column) ?? '')),
  };
}
