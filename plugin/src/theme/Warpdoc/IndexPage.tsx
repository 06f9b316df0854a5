import {useDeferredValue, useMemo, type ReactNode} from 'react';
import {
  isIn,
  parseQuery,
  passes,
  type Filter,
  type IndexPage as Page,
  type KernelRow,
} from 'docusaurus-plugin-warpdoc/client';
import Advice from '@theme/Warpdoc/Search/Advice';
import Failure from '@theme/Warpdoc/Site/Failure';
import Figures from '@theme/Warpdoc/Overview/Figures';
import Filters from '@theme/Warpdoc/Search/Filters';
import Frame from '@theme/Warpdoc/Frame';
import KernelTable from '@theme/Warpdoc/Overview/KernelTable';
import Link from '@theme/Warpdoc/Link';
import TimeCharts from '@theme/Warpdoc/Overview/TimeCharts';
import Unread from '@theme/Warpdoc/Overview/Unread';
import useReference from '@theme/Warpdoc/Site/useReference';
import useSearch from '@theme/Warpdoc/Search/useSearch';
import useUrlState from '@theme/Warpdoc/Search/useUrlState';
import FilterInput from '@theme/Warpdoc/Search/FilterInput';

export interface Props {
  page: Page;
}

/** More rows than this make typing lag, so the rest wait for a click. */
const ROWS_AT_ONCE = 500;

/** `found` are the records that search has for the query. They stand in for its words and its `reaches:`. */
function filterKernels({kernels, files}: Page, text: string, found?: Set<number>): KernelRow[] {
  const query = parseQuery(text);
  const wanted = [...query.words.map((word) => word.toLowerCase()), ...query.phrases];
  const isOwn = ([name]: Filter): boolean => !found || (name !== 'reaches' && name !== 'may');
  const own = {filters: query.filters.filter(isOwn), excludedFilters: query.excludedFilters.filter(isOwn)};
  return kernels.filter((kernel) => {
    const {name, scope, summary, aliases = [], dialect, library = '', uses, calls, spills, launches} = kernel;
    const path = files[kernel.file]!.text;
    const has = [
      spills ? 'spills' : '',
      kernel.isDocumented ? 'docs' : '',
      launches ? 'launch' : '',
      kernel.hasGaps ? 'gaps' : '',
    ];
    const values = {
      kind: ['kernel', 'function'],
      dialect: [dialect],
      library: [library],
      uses,
      calls,
      reaches: calls,
      may: [],
      has,
    };
    const test = ([filter, value]: Filter): boolean =>
      filter === 'in'
        ? isIn(value, path, scope)
        : values[filter].some((one) => one.toLowerCase() === value.replace(/.*[:.]/, ''));
    const about = `${scope}::${name} ${aliases} ${summary} ${path}`.toLowerCase();
    const hasWords =
      wanted.every((word) => about.includes(word)) &&
      !query.excludedWords.some((word) => about.includes(word.toLowerCase()));
    return (found ? found.has(kernel.record) : hasWords) && passes(own, test);
  });
}

/** With no column chosen, the rows keep their rank. */
function sortKernels(kernels: KernelRow[], sort: string): KernelRow[] {
  if (!sort) return kernels;
  const key = sort.replace('-', '');
  const collator = new Intl.Collator('en', {numeric: true});
  const valueOf = (kernel: KernelRow): string =>
    String(key === 'uses' ? kernel.uses.length : (kernel[key as keyof KernelRow] ?? ''));
  // Kernels with no figure come last, in either direction.
  const isBlank = (kernel: KernelRow): number => Number(kernel[key as keyof KernelRow] === undefined);
  const compare = (a: KernelRow, b: KernelRow): number =>
    key === 'time' ? (a.time ?? 0) - (b.time ?? 0) : collator.compare(valueOf(a), valueOf(b));
  return [...kernels].sort((a, b) => isBlank(a) - isBlank(b) || (sort.startsWith('-') ? -1 : 1) * compare(a, b));
}

export default function IndexPage({page}: Props): ReactNode {
  const [query, setQuery] = useUrlState('q');
  const [sort, setSort] = useUrlState('sort');
  const [shown, setShown] = useUrlState('n');
  const limit = Math.max(Number(shown) || 0, ROWS_AT_ONCE);
  const [showsTrampolines, setShowsTrampolines] = useUrlState('all');
  const {searchHref} = useReference();
  const settled = useDeferredValue(query);
  const sorted = useMemo(() => ({...page, kernels: sortKernels(page.kernels, sort)}), [page, sort]);
  const local = useMemo(() => filterKernels(sorted, settled), [sorted, settled]);
  // The search index is fetched only for what the rows cannot answer.
  const asksSearch = (local.length === 0 && !settled.includes('"')) || /(reaches|may):/i.test(settled);
  // It also says which kernels may have a feature that they are not seen to have.
  const wantsAdvice = /uses:/i.test(settled) && page.kernels.some(({hasGaps}) => hasGaps);
  const {records, advice, isLoading, retry} = useSearch(asksSearch || wantsAdvice ? settled : '', 0);
  const matches = useMemo(
    () => (asksSearch ? filterKernels(sorted, settled, new Set(records)) : local),
    [asksSearch, sorted, settled, records, local],
  );
  const authored = useMemo(() => matches.filter(({isTrampoline}) => !isTrampoline), [matches]);
  const listed = showsTrampolines || authored.length === 0 ? matches : authored;
  const [showsAuxiliary, setShowsAuxiliary] = useUrlState('tests');
  const own = useMemo(() => listed.filter(({isAuxiliary}) => !isAuxiliary), [listed]);
  const rows = showsAuxiliary || settled || own.length === 0 ? listed : own;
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
      <Figures figures={page.figures} />
      <Unread files={page.skipped} />
      {page.charts.length > 0 && (
        <details className="wd-fold">
          <summary>Where the GPU time goes</summary>
          <TimeCharts charts={page.charts} />
        </details>
      )}
      <FilterInput
        label="Filter kernels"
        placeholder="Filter by name, summary or file"
        value={query}
        onChange={setQuery}
      />
      <Filters options={options} query={query} onChange={setQuery} />
      <p role="status" className="wd-status">
        {!settled &&
          !sort &&
          `${page.charts.length > 0 ? 'Those that take the most GPU time come first, and then the' : 'The'} largest and most used${page.charts.length > 0 ? '' : ' come first'}.`}
        {retry && asksSearch && !isLoading ? (
          <Failure what="This filter needs the search index, which" retry={retry} />
        ) : (
          settled && (
            <>
              {isLoading && asksSearch ? 'Searching… ' : `${matches.length} of ${page.kernels.length} kernels. `}
              <Link href={`${searchHref}?q=${encodeURIComponent(settled)}`}>Search the full text</Link>
            </>
          )
        )}
      </p>
      <Advice advice={advice} onChoose={setQuery} />
      {rows.length > 0 && <KernelTable page={page} rows={rows.slice(0, limit)} sort={sort} onSort={setSort} />}
      {rows.length > limit && (
        <button
          type="button"
          className="button button--secondary"
          onClick={() => setShown(String(limit + ROWS_AT_ONCE))}
        >{`Show more (${rows.length - limit} left)`}</button>
      )}
      {rows.length < listed.length && (
        <p className="wd-status">
          {'Tests, benchmarks, examples, experiments and third-party code are left out. '}
          <button type="button" className="button button--secondary button--sm" onClick={() => setShowsAuxiliary('1')}>
            {`Show their ${listed.length - rows.length}`}
          </button>
        </p>
      )}
      {listed.length < matches.length && (
        <p className="wd-status">
          {'Kernels that only call a lambda or a functor that they are given are left out. '}
          <button
            type="button"
            className="button button--secondary button--sm"
            onClick={() => setShowsTrampolines('1')}
          >
            {`Show ${matches.length - listed.length} more`}
          </button>
        </p>
      )}
    </Frame>
  );
}
