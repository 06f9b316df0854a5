import {useDeferredValue, useMemo, useState, type ReactNode} from 'react';
import {isIn, parseQuery, type Filter, type IndexPage as Page, type KernelRow} from 'docusaurus-plugin-warpdoc/client';
import Admonition from '@theme/Admonition';
import Filters from '@theme/Warpdoc/Search/Filters';
import Frame from '@theme/Warpdoc/Frame';
import KernelTable from '@theme/Warpdoc/Overview/KernelTable';
import Link from '@theme/Warpdoc/Link';
import useReference from '@theme/Warpdoc/Site/useReference';
import useUrlState from '@theme/Warpdoc/Search/useUrlState';

export interface Props {
  page: Page;
}

/** More rows than this make typing lag, so the rest wait for a click. */
const ROWS_AT_ONCE = 500;

function filterKernels({kernels, files}: Page, text: string): KernelRow[] {
  const {words, phrases, filters} = parseQuery(text);
  const wanted = [...words.map((word) => word.toLowerCase()), ...phrases];
  return kernels.filter(({name, scope, summary, dialect, library = '', file, uses, calls, spills}) => {
    const path = files[file]!.text;
    const passes = ([filter, value]: Filter): boolean =>
      filter === 'in'
        ? isIn(value, path, scope)
        : {
            kind: ['kernel', 'function'],
            dialect: [dialect],
            library: [library],
            uses,
            calls,
            has: spills ? ['spills'] : [],
          }[filter].some((own) => own.toLowerCase() === value.replace(/.*[:.]/, ''));
    const about = `${scope}::${name} ${summary} ${path}`.toLowerCase();
    return wanted.every((word) => about.includes(word)) && filters.every(passes);
  });
}

function sortKernels(kernels: KernelRow[], sort: string): KernelRow[] {
  const key = sort.replace('-', '');
  const collator = new Intl.Collator('en', {numeric: true});
  const valueOf = (kernel: KernelRow): string =>
    String(key === 'uses' ? kernel.uses.length : (kernel[key as keyof KernelRow] ?? ''));
  // Kernels with no figure come last, in either direction.
  const isBlank = (kernel: KernelRow): number => Number(kernel[key as keyof KernelRow] === undefined);
  return [...kernels].sort(
    (a, b) => isBlank(a) - isBlank(b) || (sort.startsWith('-') ? -1 : 1) * collator.compare(valueOf(a), valueOf(b)),
  );
}

export default function IndexPage({page}: Props): ReactNode {
  const [query, setQuery] = useUrlState('q');
  const [chosenSort, setSort] = useUrlState('sort');
  const [limit, setLimit] = useState(ROWS_AT_ONCE);
  const [showsTrampolines, setShowsTrampolines] = useState(false);
  const {searchHref} = useReference();
  const sort = chosenSort || 'file';
  const settled = useDeferredValue(query);
  const sorted = useMemo(() => ({...page, kernels: sortKernels(page.kernels, sort)}), [page, sort]);
  const matches = useMemo(() => filterKernels(sorted, settled), [sorted, settled]);
  const authored = useMemo(() => matches.filter(({isTrampoline}) => !isTrampoline), [matches]);
  const rows = showsTrampolines || authored.length === 0 ? matches : authored;
  const options = useMemo(() => {
    const dialects = Object.entries(page.dialects).map(([id, label]): [Filter, string] => [['dialect', id], label]);
    return [
      ...(dialects.length > 1 ? dialects : []),
      ...Array.from(new Set(page.kernels.flatMap(({library}) => library ?? [])))
        .sort()
        .map((library): [Filter, string] => [['library', library.toLowerCase()], library]),
      ...Array.from(new Set(page.kernels.flatMap(({uses}) => uses)))
        .sort()
        .map((feature): [Filter, string] => [['uses', feature], feature]),
      ...(page.kernels.some(({spills}) => spills) ? [[['has', 'spills'], 'spills'] satisfies [Filter, string]] : []),
    ];
  }, [page]);
  return (
    <Frame {...page}>
      <ul className="wd-figures">
        {page.figures.map(([count, label]) => (
          <li key={label}>
            <b>{count.toLocaleString('en-US')}</b> {label}
          </li>
        ))}
      </ul>
      {page.skipped.length > 0 && (
        <Admonition type="warning" title="Not everything could be read">
          <details>
            <summary>Show the files</summary>
            <ul>
              {page.skipped.map(({file, message}, i) => (
                <li key={i}>
                  <code>{file}</code> {message}
                </li>
              ))}
            </ul>
          </details>
        </Admonition>
      )}
      <input
        className="wd-input"
        type="search"
        aria-label="Filter kernels"
        placeholder="Filter by name, summary or file"
        value={query}
        onChange={(event) => setQuery(event.target.value)}
      />
      <Filters options={options} query={query} onChange={setQuery} />
      <p role="status" className="wd-status">
        {settled && (
          <>
            {`${matches.length} of ${page.kernels.length} kernels. `}
            <Link href={`${searchHref}?q=${encodeURIComponent(settled)}`}>Search the full text</Link>
          </>
        )}
      </p>
      {rows.length > 0 && <KernelTable page={page} rows={rows.slice(0, limit)} sort={sort} onSort={setSort} />}
      {rows.length > limit && (
        <button
          type="button"
          className="button button--secondary"
          onClick={() => setLimit(limit + ROWS_AT_ONCE)}
        >{`Show more (${rows.length - limit} left)`}</button>
      )}
      {rows.length < matches.length && (
        <p className="wd-status">
          {'Kernels that only call a lambda or a functor that they are given are left out. '}
          <button
            type="button"
            className="button button--secondary button--sm"
            onClick={() => setShowsTrampolines(true)}
          >
            {`Show ${matches.length - rows.length} more`}
          </button>
        </p>
      )}
    </Frame>
  );
}
