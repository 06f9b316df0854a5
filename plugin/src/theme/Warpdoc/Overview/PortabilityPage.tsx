import {useState, type ReactNode} from 'react';
import type {PortabilityPage as Page} from 'docusaurus-plugin-warpdoc/client';
import Badge from '@theme/Warpdoc/Badge';
import Frame from '@theme/Warpdoc/Frame';
import Link from '@theme/Warpdoc/Link';

export interface Props {
  page: Page;
}

type Row = Page['rows'][number];

const VIEWS: Record<string, (row: Row) => boolean> = {
  All: () => true,
  'With twins': ({cells}) => cells.filter(Boolean).length > 1,
  'With gaps': ({cells}) => cells.includes(null),
  'Signatures differ': ({signatures}) => signatures !== undefined,
};

export default function PortabilityPage({page}: Props): ReactNode {
  const [view, setView] = useState('All');
  return (
    <Frame {...page}>
      <p>{page.description}</p>
      <div className="wd-filters" role="group" aria-label="Rows to show">
        {Object.entries(VIEWS).map(([name, test]) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === view}
            onClick={() => setView(name)}
          >{`${name} (${page.rows.filter(test).length})`}</button>
        ))}
      </div>
      <div className="wd-scroll" tabIndex={0}>
        <table className="wd-table wd-matrix">
          <thead>
            <tr>
              <th>Kernel</th>
              {page.backEnds.map(({label, count}) => (
                <th key={label}>{`${label} (${count})`}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {page.rows.filter(VIEWS[view]!).map(({name, cells, signatures}, i) => (
              <tr key={i}>
                <td>
                  <span className="wd-name">{name}</span>{' '}
                  {signatures && <Badge kind="changed">signatures differ</Badge>}
                </td>
                {cells.map((cell, j) => (
                  <td key={j}>
                    {cell ? (
                      <>
                        <Link href={cell.href} className="wd-links">
                          {cell.text}
                        </Link>
                        <p>
                          <small>{cell.note}</small>
                        </p>
                      </>
                    ) : (
                      <Badge kind="missing">no twin</Badge>
                    )}
                    {signatures?.[j] && (
                      <small>
                        <code>{`(${signatures[j]})`}</code>
                      </small>
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Frame>
  );
}
