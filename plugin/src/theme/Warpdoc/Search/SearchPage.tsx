import {useState, type ReactNode} from 'react';
import type {SearchPage as Page} from 'docusaurus-plugin-warpdoc/client';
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

export default function SearchPage({page}: Props): ReactNode {
  const [query, setQuery] = useUrlState('q');
  const [limit, setLimit] = useState(HITS_AT_ONCE);
  const results = useSearch(query, limit);
  return (
    <Frame {...page}>
      <input
        className="wd-input"
        type="search"
        aria-label={page.description}
        placeholder={page.description}
        value={query}
        onChange={(event) => setQuery(event.target.value)}
      />
      <Filters options={page.filters} query={query} onChange={setQuery} />
      <SearchStatus results={results} />
      <ol className="wd-hits">
        {results.hits.map((hit, i) => (
          <li key={i}>
            <Link href={hit.href}>
              <SearchHit hit={hit} marks={results.marks} />
            </Link>
          </li>
        ))}
      </ol>
      {results.hasMore && (
        <button type="button" className="button button--secondary" onClick={() => setLimit(limit + HITS_AT_ONCE)}>
          Show more
        </button>
      )}
    </Frame>
  );
}
