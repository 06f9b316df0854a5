import type {ReactNode} from 'react';
import Entry, {type Props as EntryProps} from '@theme/Warpdoc/Entry';

export interface Props {
  /** The entry's props as JSON, which is how the remark plugin passes them. */
  json: string;
}

/** A symbol's reference entry, embedded in a hand-written page. */
export default function Card({json}: Props): ReactNode {
  return (
    <div className="wd">
      <Entry {...(JSON.parse(json) as EntryProps)} />
    </div>
  );
}
