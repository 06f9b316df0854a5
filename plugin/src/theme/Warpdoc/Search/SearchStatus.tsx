import type {ReactNode} from 'react';
import type {SearchState} from '@theme/Warpdoc/Search/useSearch';

export interface Props {
  results: SearchState;
}

function describe({query, hits, total, hasFailed, isLoading}: SearchState): string {
  if (hasFailed) return 'The search index could not be loaded.';
  if (isLoading) return 'Searching…';
  if (!query) return 'Names, comments and code. Narrow with kind: uses: reaches: in: has: or "a phrase".';
  const count = total ?? hits.length;
  return `${count || 'No'} result${count === 1 ? '' : 's'}${total === undefined ? ' so far' : ''} for ${query}`;
}

export default function SearchStatus({results}: Props): ReactNode {
  return (
    <p role="status" className="wd-status">
      {describe(results)}
    </p>
  );
}
