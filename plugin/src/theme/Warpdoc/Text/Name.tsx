import {createContext, Fragment, useContext, type ReactNode} from 'react';

export interface Props {
  children: string;
}

/** How long a name may be and still fit on a line: on a phone's, unless a narrow column says otherwise. */
export const LongestUnbroken = createContext(24);

/** A name or an expression that may break after `::`, `_` and other signs, and before a capital. */
export default function Name({children}: Props): ReactNode {
  if (children.length <= useContext(LongestUnbroken)) return children;
  return children.match(/[^]{8,}?(?:::|[_./<(*]+|[a-z](?=[A-Z]))|[^]+/g)!.map((part, i) => (
    <Fragment key={i}>
      {i > 0 && <wbr />}
      {part}
    </Fragment>
  ));
}
