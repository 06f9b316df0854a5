import type {ReactNode} from 'react';
import type {SearchState} from '@theme/Warpdoc/useSearch';

export interface Props {
  results: SearchState;
}

export default function SearchStatus({results: {query, hits, hasMore, hasFailed}}: Props): ReactNode {
  const count = hasMore
    ? `The first ${hits.length} results`
    : `${hits.length || 'No'} result${hits.length === 1 ? '' : 's'}`;
  return (
    <p role="status" className="wd-status">
      {hasFailed
        ? 'The search index could not be loaded.'
        : query
          ? `${count} for ${query}`
          : 'Names, comments and code. Narrow with kind: dialect: uses: in: calls: or "a phrase".'}
    </p>
  );
}
