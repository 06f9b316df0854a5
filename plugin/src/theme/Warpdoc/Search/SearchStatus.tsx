import type {ReactNode} from 'react';
import type {SearchState} from '@theme/Warpdoc/Search/useSearch';

export interface Props {
  results: SearchState;
}

export default function SearchStatus({results: {query, hits, hasMore, hasFailed}}: Props): ReactNode {
  const count = `${hits.length || 'No'} result${hits.length === 1 ? '' : 's'}${hasMore ? ' so far' : ''}`;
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
