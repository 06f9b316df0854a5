import type {ReactNode} from 'react';

export interface Props {
  /** What could not be loaded, as the subject of a sentence. */
  what: string;
  retry: () => void;
}

/** Stands where a download has failed, so that the gap is not taken for an answer. */
export default function Failure({what, retry}: Props): ReactNode {
  return (
    <span role="alert" className="wd-failure">
      {` ${what} could not be loaded. `}
      <button type="button" className="wd-more" onClick={retry}>
        Try again
      </button>
      {', or reload the page.'}
    </span>
  );
}
