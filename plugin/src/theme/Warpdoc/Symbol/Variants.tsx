import {Fragment, useState, type ReactNode} from 'react';
import type {VariantCell, Variants as Data} from 'docusaurus-plugin-warpdoc/client';
import {useLocation} from '@docusaurus/router';
import useUrlState from '@theme/Warpdoc/Search/useUrlState';
import Link from '@theme/Warpdoc/Link';
import Name from '@theme/Warpdoc/Text/Name';

export interface Props {
  anchor: string;
  variants: Data;
}

const MAX_OPEN_ROWS = 8;

/** So many parameters that never vary share a row, below those that do. */
const FIXED_IN_ONE_ROW = 3;

function Cell({cell: {text, href, isOpen}}: {cell: VariantCell}): ReactNode {
  const link = <Link href={href}>{text}</Link>;
  return isOpen ? <i>{link}</i> : link;
}

/** The cells of the row that has these arguments. A profiler prints an enumerator as its number, and a type in its own words. */
function findVariant(columns: Data['columns'], args: string[]): [Data['columns'][number], VariantCell][] | undefined {
  const plain = (text: string): string => text.replace(/\w+::|\s|^_+(nv_)?/g, '').toLowerCase();
  const params = columns.filter(({isFact, isOfRows}) => !isFact && !isOfRows);
  const cellAt = (column: Data['columns'][number], row: number): VariantCell => column.values[column.rows?.[row] ?? 0]!;
  // An argument that matches no value of its column is only spelt otherwise, and rules no row out.
  const isTelling = (column: Data['columns'][number], i: number): boolean =>
    column.values.some(({text}) => plain(text) === plain(args[i] ?? ''));
  const rows = Array.from(columns.find((column) => column.rows)?.rows?.keys() ?? [0]).filter((row) =>
    params.every((column, i) => !isTelling(column, i) || plain(cellAt(column, row).text) === plain(args[i]!)),
  );
  if (rows.length === 0 || !params.some(isTelling)) return undefined;
  // Where several rows fit, only what they have alike is said.
  const alike = columns.filter((column) => rows.every((row) => cellAt(column, row) === cellAt(column, rows[0]!)));
  return alike.map((column) => [column, cellAt(column, rows[0]!)]);
}

/** The instances of a kernel template: a few as a table, and many as value sets above a table that opens. */
export default function Variants({anchor, variants: {count, columns, isPartial}}: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [named] = useUrlState('variant');
  const chosen = useLocation().hash === `#${anchor}` && named ? findVariant(columns, named.split(';')) : undefined;
  const varying = columns.filter(({rows}) => rows);
  const rows = varying[0]?.rows ?? [];
  const isLong = count > MAX_OPEN_ROWS;
  // One column says no more than the set of its values.
  const hasTable = varying.length > 1;
  const listed = columns.filter(
    (column) => !column.isOfRows && (isLong || !hasTable || !column.rows || column.choices),
  );
  const constants = listed.filter(({values, isFact}) => values.length === 1 && !isFact);
  const fixed = constants.length >= FIXED_IN_ONE_ROW ? constants : [];
  const sets = listed.filter((column) => !fixed.includes(column));
  const table = (
    <table className="wd-table wd-variants" tabIndex={0}>
      <thead>
        <tr>
          {varying.map(({title, isFact}, i) => (
            <th key={i}>{isFact ? title : <code>{title}</code>}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((_, row) => (
          <tr key={row}>
            {varying.map((column, i) => (
              <td key={i}>
                <Cell cell={column.values[column.rows![row]!]!} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
  return (
    <>
      <dt>{count < 2 ? 'Variants' : `${count.toLocaleString('en-US')}${isPartial ? ' or more' : ''} variants`}</dt>
      <dd>
        {chosen && (
          <p className="wd-chosen">
            <b>The variant that you searched for: </b>
            {chosen.map(([{title, isFact}, cell], i) => (
              <Fragment key={i}>
                {i > 0 && ', '}
                {isFact ? `${title}: ` : <code>{`${title} = `}</code>}
                <Cell cell={cell} />
              </Fragment>
            ))}
          </p>
        )}
        {listed.length > 0 && (
          <dl className="wd-sets">
            {sets.map(({title, values, summary, choices = summary, isFact}, i) => (
              <Fragment key={i}>
                <dt>{isFact ? title : <code>{title}</code>}</dt>
                <dd>
                  {choices ? (
                    <Name>{choices}</Name>
                  ) : (
                    values.map((cell, j) => (
                      <Fragment key={j}>
                        {j > 0 && (isFact ? ' / ' : ', ')}
                        <Cell cell={cell} />
                      </Fragment>
                    ))
                  )}
                </dd>
              </Fragment>
            ))}
            {fixed.length > 0 && (
              <>
                <dt>Always</dt>
                <dd>
                  {fixed.map(({title, values: [cell]}, i) => (
                    <Fragment key={i}>
                      {`${i > 0 ? ', ' : ''}${title}\u00a0`}
                      {cell!.text === title ? <i>as given</i> : ['=\u00a0', <Cell key="cell" cell={cell!} />]}
                    </Fragment>
                  ))}
                </dd>
              </>
            )}
          </dl>
        )}
        {isLong && hasTable ? (
          <details className="wd-fold" onToggle={({currentTarget}) => setOpen(currentTarget.open)}>
            <summary>
              {rows.length < count ? `The first ${rows.length} combinations` : 'The combinations that exist'}
            </summary>
            {isOpen && table}
          </details>
        ) : (
          hasTable && table
        )}
        {columns.some(({values, isFact}) => !isFact && values.some((cell) => cell.isOpen)) && (
          <small>Arguments in italics depend on the caller, or could not be worked out. </small>
        )}
      </dd>
    </>
  );
}
