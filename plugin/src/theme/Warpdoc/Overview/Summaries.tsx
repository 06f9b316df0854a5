import type {ReactNode} from 'react';
import type {LinkTo} from 'docusaurus-plugin-warpdoc/client';
import Badge from '@theme/Warpdoc/Badge';
import Links from '@theme/Warpdoc/Text/Links';

export interface Props {
  rows: (LinkTo & {label: string; summary: string})[];
}

/** The mean length of summaries that need most of the table's width. */
const WORDY = 30;

/** Symbols, one line each. */
export default function Summaries({rows}: Props): ReactNode {
  const hasSummaries = rows.some(({summary}) => summary);
  // A few short summaries leave the room to the names.
  const isWordy = rows.reduce((sum, {summary}) => sum + summary.length, 0) > rows.length * WORDY;
  return (
    rows.length > 0 && (
      <table className="wd-table wd-stacked">
        <thead>
          <tr>
            <th>Name</th>
            <th>Kind</th>
            {hasSummaries && <th>Summary</th>}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, i) => (
            <tr key={i}>
              <td>
                <Links links={[row]} />
              </td>
              <td>
                <Badge kind={row.label} />
              </td>
              {hasSummaries && (
                <td className="wd-summary" data-brief={!isWordy || undefined}>
                  {row.summary}
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    )
  );
}
