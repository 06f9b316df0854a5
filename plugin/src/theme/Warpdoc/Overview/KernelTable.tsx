import {memo, type ReactNode} from 'react';
import type {IndexPage, KernelRow} from 'docusaurus-plugin-warpdoc/client';
import Badge from '@theme/Warpdoc/Badge';
import Link from '@theme/Warpdoc/Link';
import Name from '@theme/Warpdoc/Text/Name';

export interface Props {
  page: IndexPage;
  rows: KernelRow[];
  /** A column's key, after a minus sign for descending order. */
  sort: string;
  onSort: (sort: string) => void;
}

const FIGURES = [
  ['registers', 'Registers', 'registers'],
  ['spills', 'Spills', 'bytes spilled'],
  ['occupancy', 'Occupancy', 'occupancy'],
] as const;

const Row = memo(function Row({
  kernel,
  page,
  hasDialects,
  hasScopes,
  hasUses,
  hasFigures,
}: {
  kernel: KernelRow;
  page: IndexPage;
  hasDialects: boolean;
  hasScopes: boolean;
  hasUses: boolean;
  hasFigures: boolean;
}): ReactNode {
  const {name, href, mark, summary, scope, dialect, library, file, uses, launches} = kernel;
  const {text: path, href: fileHref} = page.files[file]!;
  return (
    <tr>
      <td>
        <Link href={href} className="wd-name">
          <Name>{name}</Name>
        </Link>{' '}
        {!hasScopes && scope && scope !== page.kernels[0]!.scope && <small>{`in ${scope} `}</small>}
        {library && (summary || !kernel.facts?.includes(library)) && <Badge kind="dialect">{library}</Badge>}
        {mark && <Badge kind={mark} />}
        {summary ? (
          <p>{summary}</p>
        ) : (
          kernel.facts && (
            <p>
              <i>{kernel.facts}</i>
            </p>
          )
        )}
      </td>
      {hasScopes && (
        <td>
          <small>
            <Name>{scope}</Name>
          </small>
        </td>
      )}
      {hasDialects && (
        <td>
          <Badge kind="dialect">{page.dialects[dialect]}</Badge>
        </td>
      )}
      <td>
        <small>
          <Link href={fileHref}>
            <Name>{path}</Name>
          </Link>
        </small>
      </td>
      {hasUses && (
        <td>
          {uses.map((feature) => (
            <Badge key={feature} kind="feature">
              {feature}
            </Badge>
          ))}
          {kernel.hasGaps && (
            <small title="Its entry says what was not followed">
              {uses.length > 0 ? ' may\u00a0do\u00a0more' : 'not\u00a0known'}
            </small>
          )}
        </td>
      )}
      {page.charts.length > 0 && (
        <td className="wd-count" data-unit="of GPU time" title={page.charts[kernel.chart ?? -1]?.title}>
          {kernel.time !== undefined && (kernel.time < 0.1 ? '<0.1%' : `${kernel.time.toFixed(1)}%`)}
        </td>
      )}
      {hasFigures &&
        FIGURES.map(([key, , unit]) => (
          <td key={key} className="wd-count" data-unit={unit}>
            {kernel[key] !== undefined && `${kernel[key]}${key === 'occupancy' ? '%' : ''}`}
          </td>
        ))}
      <td className="wd-count" data-unit={launches === 1 ? 'launch' : 'launches'}>
        {launches}
      </td>
    </tr>
  );
});

export default function KernelTable({page, rows, sort, onSort}: Props): ReactNode {
  const hasFigures = page.kernels.some(({registers}) => registers !== undefined);
  // With the figures there is no room for a column of namespaces.
  const hasScopes =
    !hasFigures &&
    page.kernels.filter(({scope}) => scope && scope !== page.kernels[0]!.scope).length > page.kernels.length / 2;
  const hasDialects = Object.keys(page.dialects).length > 1;
  const hasUses = page.kernels.some(({uses, hasGaps}) => uses.length > 0 || hasGaps);
  // A click turns the order round. GPU time starts with the largest, and any other column with the smallest.
  const header = (key: string, label: string): ReactNode => (
    <th
      key={key}
      aria-sort={sort === key ? 'ascending' : sort === `-${key}` ? 'descending' : undefined}
      className={
        key === 'launches' || key === 'time' || FIGURES.some(([figure]) => figure === key) ? 'wd-count' : undefined
      }
    >
      <button
        type="button"
        onClick={() => onSort(sort === key || (key === 'time' && sort !== '-time') ? `-${key}` : key)}
      >
        {label}
      </button>
    </th>
  );
  return (
    <div className="wd-scroll">
      <table className="wd-table wd-stacked wd-kernels">
        <thead>
          <tr>
            {header('name', 'Kernel')}
            {hasScopes && header('scope', 'Namespace')}
            {hasDialects && header('dialect', 'Dialect')}
            {header('file', 'File')}
            {hasUses && header('uses', 'Uses')}
            {page.charts.length > 0 && header('time', 'GPU time')}
            {hasFigures && FIGURES.map(([key, label]) => header(key, label))}
            {header('launches', 'Launches')}
          </tr>
        </thead>
        <tbody>
          {rows.map((kernel) => (
            <Row
              key={kernel.href}
              kernel={kernel}
              page={page}
              hasDialects={hasDialects}
              hasScopes={hasScopes}
              hasUses={hasUses}
              hasFigures={hasFigures}
            />
          ))}
        </tbody>
      </table>
    </div>
  );
}
