import type {ReactNode} from 'react';
import {hasFilter, toggleFilter, type Filter} from 'docusaurus-plugin-warpdoc/client';

export interface Props {
  options: [filter: Filter, label: string][];
  query: string;
  onChange: (query: string) => void;
}

/** Buttons that write filters into the query. */
export default function Filters({options, query, onChange}: Props): ReactNode {
  return (
    <div className="wd-filters" role="group" aria-label="Filters">
      {options.map(([filter, label]) => (
        <button
          key={filter.join()}
          type="button"
          title={filter.join(':')}
          aria-pressed={hasFilter(query, filter)}
          onClick={() => onChange(toggleFilter(query, filter))}
        >
          {label}
        </button>
      ))}
    </div>
  );
}
