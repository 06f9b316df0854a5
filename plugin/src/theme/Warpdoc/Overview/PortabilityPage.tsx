import type {ReactNode} from 'react';
import type {PortabilityPage as Page} from 'docusaurus-plugin-warpdoc/client';
import Badge from '@theme/Warpdoc/Badge';
import Frame from '@theme/Warpdoc/Frame';
import Link from '@theme/Warpdoc/Link';
import Links from '@theme/Warpdoc/Text/Links';
import Name, {LongestUnbroken} from '@theme/Warpdoc/Text/Name';
import useUrlState from '@theme/Warpdoc/Search/useUrlState';
import FilterInput from '@theme/Warpdoc/Search/FilterInput';

export interface Props {
  page: Page;
}

type Row = Page['rows'][number];
type View = [id: string, label: string, test: (row: Row) => boolean];

const LEADS = {none: 'Near misses:', generic: 'Probably done by:'};

function viewsOf({backEnds}: Page): View[] {
  return [
    ['', 'All', () => true],
    ['shared', 'In several back ends', ({cells}) => cells.filter(({match}) => match !== 'none').length > 1],
    ...backEnds.map(({id, label}, i): View => [
      `no-${id}`,
      `None found in ${label}`,
      ({cells}) => cells[i]!.match === 'none',
    ]),
    ['signatures', 'Signatures differ', ({cells}) => cells.some(({signature}) => signature)],
  ];
}

function Cell({kernels, handler, match, signature, label}: Row['cells'][number] & {label: string}): ReactNode {
  return (
    <td data-label={label}>
      {match === 'none' && <Badge kind="missing">none found</Badge>}
      {match && match !== 'host' && kernels.links.length > 0 && <p>{LEADS[match]}</p>}
      <Links {...kernels} />
      {handler && (
        <p>
          {match === 'host' ? 'No kernel was traced from ' : 'From '}
          <Link href={handler.href}>
            <Name>{handler.text}</Name>
          </Link>
        </p>
      )}
      {signature && (
        <p>
          <Badge kind="changed">signatures differ</Badge> <code>{`(${signature})`}</code>
        </p>
      )}
    </td>
  );
}

export default function PortabilityPage({page}: Props): ReactNode {
  const [view, setView] = useUrlState('view');
  const [query, setQuery] = useUrlState('q');
  // A view with no row, or with all of them, would filter nothing.
  const views = viewsOf(page).filter(([id, , test]) => !id || (page.rows.some(test) && !page.rows.every(test)));
  const words = query.toLowerCase().split(/\s+/);
  const matching = page.rows.filter(({name, cells}) => {
    const names = cells.flatMap(({kernels, match}) => (match ? [] : kernels.links.map(({text}) => text)));
    return words.every((word) => `${name} ${names}`.toLowerCase().includes(word));
  });
  return (
    <Frame {...page}>
      <p>{`${page.description} ${page.unread ?? ''}`}</p>
      <FilterInput
        label="Filter operations"
        placeholder="Filter by operation or kernel"
        value={query}
        onChange={setQuery}
      />
      <div className="wd-filters" role="group" aria-label="Rows to show">
        {views.map(([id, label, test]) => (
          <button
            key={id}
            type="button"
            aria-pressed={id === view}
            onClick={() => setView(id)}
          >{`${label} (${matching.filter(test).length})`}</button>
        ))}
      </div>
      <div className="wd-scroll wd-pinned" tabIndex={0}>
        <table className="wd-table wd-stacked wd-matrix">
          <thead>
            <tr>
              <th>Operation</th>
              {page.backEnds.map(({label, count}) => (
                <th key={label}>{`${label} (${count})`}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            <LongestUnbroken.Provider value={14}>
              {matching.filter((views.find(([id]) => id === view) ?? views[0]!)[2]).map(({name, cells}) => (
                <tr key={name}>
                  <td className="wd-name">
                    <Name>{name}</Name>
                  </td>
                  {cells.map((cell, i) => (
                    <Cell key={i} {...cell} label={page.backEnds[i]!.label} />
                  ))}
                </tr>
              ))}
            </LongestUnbroken.Provider>
          </tbody>
        </table>
      </div>
      {page.others.length > 0 && (
        <details className="wd-fold">
          <summary>Kernels that no operation was seen to lead to</summary>
          {page.others.map(({label, kernels}) => (
            <p key={label}>
              {`${label}: `}
              <Links {...kernels} />
            </p>
          ))}
        </details>
      )}
    </Frame>
  );
}
