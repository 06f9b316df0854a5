import type {ReactNode} from 'react';
import type {SearchState} from '@theme/Warpdoc/Search/useSearch';
import Failure from '@theme/Warpdoc/Site/Failure';

export interface Props {
  results: SearchState;
}

function describe({query, hits, total, retry, isLoading}: SearchState): ReactNode {
  if (isLoading) return 'Searching…';
  if (retry) return <Failure what="The search index" retry={retry} />;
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
