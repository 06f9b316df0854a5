import type {ReactNode} from 'react';
import type {Results} from 'docusaurus-plugin-warpdoc/client';

export interface Props extends Pick<Results, 'advice'> {
  onChoose: (query: string) => void;
}

/** Filters that complete what is being typed, or the nearest query that finds something. */
export default function Advice({advice, onChoose}: Props): ReactNode {
  return (
    advice && (
      <div className="wd-filters wd-advice">
        <small>{[advice.reason, advice.queries.length > 0 && 'Try:'].filter(Boolean).join(' ')}</small>
        {advice.queries.map((query) => (
          <button key={query} type="button" onClick={() => onChoose(query)}>
            {query}
          </button>
        ))}
      </div>
    )
  );
}
