import {useState, type ReactNode} from 'react';
import Badge from '@theme/Warpdoc/Badge';
import Link from '@theme/Warpdoc/Link';
import Links from '@theme/Warpdoc/Text/Links';
import Name from '@theme/Warpdoc/Text/Name';
import TimeCharts from '@theme/Warpdoc/Overview/TimeCharts';
import type {EntryPointRow, FrontPage, LinkTo} from 'docusaurus-plugin-warpdoc/client';

export type Props = Pick<
  FrontPage,
  | 'charts'
  | 'entryPoints'
  | 'unlistedEntryPoints'
  | 'mainKernels'
  | 'nextKernels'
  | 'carried'
  | 'auxiliary'
  | 'indexHref'
>;

const ENTRY_POINTS_AT_FIRST = 6;
const MOST_FOLDERS = 5;

function Subject({row, children}: {row: LinkTo & {summary: string; facts?: string}; children: ReactNode}): ReactNode {
  return (
    <div>
      <Link href={row.href} className="wd-name">
        <Name>{row.text}</Name>
      </Link>{' '}
      {children}
      {row.summary && <p>{row.summary}</p>}
      {row.facts && (
        <p>
          <i>{row.facts}</i>
        </p>
      )}
      {row.note && <small className="wd-map-file">{row.note.replaceAll('/', '/\u200b')}</small>}
    </div>
  );
}

/** Where the folded rows lie, so that a whole family of kernels does not go unseen: `, in parallel/ (13) and gemm/ (9)`. */
function spellFolders(rows: EntryPointRow[]): string {
  const counts = new Map<string, number>();
  for (const {folder} of rows) if (folder) counts.set(folder, (counts.get(folder) ?? 0) + 1);
  if (counts.size < 2) return '';
  const largest = Array.from(counts).sort((a, b) => b[1] - a[1]);
  const shown = largest.slice(0, MOST_FOLDERS).map(([folder, count]) => `${folder} (${count})`);
  return `, in ${shown.join(', ')}${largest.length > MOST_FOLDERS || rows.some(({folder}) => !folder) ? ' and elsewhere' : ''}`;
}

function Work({row}: {row: EntryPointRow}): ReactNode {
  if (row.kernels.links.length === 0)
    return (
      <div>
        <small>
          {row.libraries ? `Calls ${row.libraries}.` : 'It may run kernels, and which could not be worked out.'}
        </small>
      </div>
    );
  return (
    <div>
      <p>
        <small>{row.isUnsure ? 'By virtual calls it may run ' : 'Runs '}</small>
        <Links {...row.kernels} />
      </p>
      {row.libraries && <small>{`It calls ${row.libraries} too. `}</small>}
      {row.unsureCount && <small>{`Virtual calls may lead to ${row.unsureCount} more. `}</small>}
      {row.hasGaps && !row.unsureCount && !row.isUnsure && <small>It may run more, as its entry says.</small>}
    </div>
  );
}

function EntryPoints({rows, unlisted}: {rows: EntryPointRow[]; unlisted: number}): ReactNode {
  const [isWhole, setWhole] = useState(rows.length <= ENTRY_POINTS_AT_FIRST + 1);
  const hasKinds = rows.some(({label}) => label !== rows[0]!.label);
  return (
    <section>
      <h2>Entry points</h2>
      <ul className="wd-map">
        {rows.slice(0, isWhole ? undefined : ENTRY_POINTS_AT_FIRST).map((row) => (
          <li key={row.href}>
            <Subject row={row}>{hasKinds && <Badge kind="dialect">{row.label}</Badge>}</Subject>
            <Work row={row} />
          </li>
        ))}
      </ul>
      {!isWhole && (
        <button type="button" className="wd-more" onClick={() => setWhole(true)}>
          {`Show ${rows.length - ENTRY_POINTS_AT_FIRST} more${unlisted > 0 ? ` of the ${rows.length + unlisted}` : ''} entry points${spellFolders(rows.slice(ENTRY_POINTS_AT_FIRST))}`}
        </button>
      )}
      {isWhole && unlisted > 0 && (
        <small>{`The other ${unlisted} are named in the entries of the kernels that they run.`}</small>
      )}
    </section>
  );
}

/** The ways into a project, and the kernels that matter most. */
export default function ProjectMap({
  charts,
  entryPoints,
  unlistedEntryPoints,
  mainKernels,
  nextKernels,
  carried,
  auxiliary,
  indexHref,
}: Props): ReactNode {
  const others = auxiliary.reduce((sum, {count}) => sum + count, 0);
  return (
    <>
      {charts.length > 0 && (
        <section>
          <h2>GPU time</h2>
          <TimeCharts charts={charts} />
        </section>
      )}
      {entryPoints.length > 0 && <EntryPoints rows={entryPoints} unlisted={unlistedEntryPoints} />}
      {mainKernels.length > 0 && (
        <section>
          <h2>Main kernels</h2>
          <p className="wd-status">
            {`Ranked by ${charts.length > 0 ? 'GPU time, and then by ' : ''}how much code they have and which entry points run them. `}
            <Link href={indexHref}>All kernels</Link>
          </p>
          <ul className="wd-map">
            {mainKernels.map((row) => (
              <li key={row.href}>
                <Subject row={row}>
                  {row.uses.map((feature) => (
                    <Badge key={feature} kind="feature">
                      {feature}
                    </Badge>
                  ))}
                </Subject>
                <div>
                  {row.runBy.links.length > 0 && (
                    <p>
                      <small>{row.isUnsure ? 'May be run by ' : 'Run by '}</small>
                      <Links {...row.runBy} />
                    </p>
                  )}
                  <small>{row.evidence}</small>
                </div>
              </li>
            ))}
          </ul>
          {nextKernels.links.length > 0 && (
            <p>
              <small>Next come </small>
              <Links {...nextKernels} />
            </p>
          )}
          {carried.map(({carrier, bodies}) => (
            <p key={carrier.href}>
              <Links links={[carrier]} />
              <small> runs these device functions as kernels: </small>
              <Links {...bodies} />
            </p>
          ))}
        </section>
      )}
      {others > 0 && (
        <details className="wd-fold">
          <summary>{`${others} ${others === 1 ? 'kernel' : 'kernels'} in tests, benchmarks, examples, experiments and third-party code`}</summary>
          <Links links={auxiliary.map(({text, href, count}) => ({text: `${text} (${count})`, href}))} />
        </details>
      )}
    </>
  );
}
