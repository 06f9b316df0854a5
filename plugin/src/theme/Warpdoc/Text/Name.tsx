import {createContext, Fragment, useContext, type ReactNode} from 'react';
import breakName from '@theme/Warpdoc/Text/breakName';

export interface Props {
  children: string;
}

/** How long a name may be and still fit on a line: on a phone's, unless a narrow column says otherwise. */
export const LongestUnbroken = createContext(24);

/** A name or an expression that breaks only between its words. */
export default function Name({children}: Props): ReactNode {
  const longest = useContext(LongestUnbroken);
  if (children.length <= longest) return children;
  const parts = breakName(children, longest);
  return parts.map((part, i) => (
    <Fragment key={i}>
      {i > 0 && !parts[i - 1]!.endsWith(' ') && <wbr />}
      {part}
    </Fragment>
  ));
}
