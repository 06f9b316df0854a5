import {useEffect, useRef, type ReactNode} from 'react';
import type {SearchPage as Page} from 'docusaurus-plugin-warpdoc/client';
import Advice from '@theme/Warpdoc/Search/Advice';
import Filters from '@theme/Warpdoc/Search/Filters';
import Frame from '@theme/Warpdoc/Frame';
import Link from '@theme/Warpdoc/Link';
import SearchHit from '@theme/Warpdoc/Search/SearchHit';
import SearchStatus from '@theme/Warpdoc/Search/SearchStatus';
import useSearch from '@theme/Warpdoc/Search/useSearch';
import useUrlState from '@theme/Warpdoc/Search/useUrlState';

export interface Props {
  page: Page;
}

const HITS_AT_ONCE = 20;
const MAX_HITS = 2000;

export default function SearchPage({page}: Props): ReactNode {
  const [query, setQuery] = useUrlState('q');
  const [shown, setShown] = useUrlState('n');
  const limit = Math.min(Number(shown) || HITS_AT_ONCE, MAX_HITS);
  const results = useSearch(query, limit);
  const input = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLOListElement>(null);
  /** The first of the hits that "Show more" has asked for, which takes the focus from that button. */
  const firstNew = useRef<number>(undefined);
  useEffect(() => {
    input.current!.focus({preventScroll: true});
  }, []);
  useEffect(() => {
    list.current!.children[firstNew.current ?? -1]?.querySelector('a')?.focus();
    firstNew.current = undefined;
  }, [results.hits]);
  const change = (next: string): void => {
    if (shown) setShown('');
    setQuery(next);
  };
  const showMore = (): void => {
    firstNew.current = results.hits.length;
    setShown(String(limit + HITS_AT_ONCE));
  };
  return (
    <Frame {...page}>
      <input
        ref={input}
        className="wd-input"
        type="search"
        aria-label={page.description}
        placeholder={page.description}
        value={query}
        onChange={(event) => change(event.target.value)}
      />
      <Filters options={page.filters} query={query} onChange={change} />
      <SearchStatus results={results} />
      <Advice
        advice={results.advice}
        onChoose={(chosen) => {
          change(chosen);
          input.current!.focus();
        }}
      />
      <ol ref={list} className="wd-hits">
        {results.hits.map((hit, i) => (
          <li key={i}>
            <Link href={hit.href}>
              <SearchHit hit={hit} marks={results.marks} />
            </Link>
          </li>
        ))}
      </ol>
      {results.hasMore && (
        <button type="button" className="button button--secondary" onClick={showMore}>
          Show more
        </button>
      )}
    </Frame>
  );
}
