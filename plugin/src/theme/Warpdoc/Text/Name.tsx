import {createContext, Fragment, useContext, type ReactNode} from 'react';

export interface Props {
  children: string;
}

/** How long a name may be and still fit on a line: on a phone's, unless a narrow column says otherwise. */
export const LongestUnbroken = createContext(24);

/** A name or an expression that may break after `::`, `_` and other signs, and before a capital. */
export default function Name({children}: Props): ReactNode {
  const longest = useContext(LongestUnbroken);
  if (children.length <= longest) return children;
  const parts = children
    .split(/(?<= )/)
    .flatMap((word) => (word.length <= longest ? word : word.match(/[^]{8,}?(?:::|[_./<(*]+|[a-z](?=[A-Z]))|[^]+/g)!));
  return parts.map((part, i) => (
    <Fragment key={i}>
      {i > 0 && !parts[i - 1]!.endsWith(' ') && <wbr />}
      {part}
    </Fragment>
  ));
}
