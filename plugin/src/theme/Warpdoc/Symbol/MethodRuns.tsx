import type {ReactNode} from 'react';
import type {Entry} from 'docusaurus-plugin-warpdoc/client';
import Links from '@theme/Warpdoc/Text/Links';

export interface Props {
  rows: NonNullable<Entry['methodRuns']>;
}

const OPEN_ROWS = 4;

function Rows({rows}: Props): ReactNode {
  return (
    <ul className="wd-plain wd-paths">
      {rows.map(({methods, kernels}, i) => (
        <li key={i}>
          <b>
            <Links {...methods} />
          </b>
          <small> may run </small>
          <Links {...kernels} />
        </li>
      ))}
    </ul>
  );
}

/** The kernels that each of a class's methods leads to. */
export default function MethodRuns({rows}: Props): ReactNode {
  const open = rows.length > OPEN_ROWS + 1 ? OPEN_ROWS : rows.length;
  return (
    <dl className="wd-facts">
      <dt>Runs</dt>
      <dd>
        <Rows rows={rows.slice(0, open)} />
        {rows.length > open && (
          <details className="wd-fold">
            <summary>{`${rows.length - open} more`}</summary>
            <Rows rows={rows.slice(open)} />
          </details>
        )}
      </dd>
    </dl>
  );
}
