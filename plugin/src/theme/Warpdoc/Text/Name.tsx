import {Fragment, type ReactNode} from 'react';

export interface Props {
  children: string;
}

/** A shorter name fits on a phone's line. */
const MAX_UNBROKEN = 24;

/** A name or an expression that may break after `::`, `_` and other signs, and before a capital. */
export default function Name({children}: Props): ReactNode {
  if (children.length <= MAX_UNBROKEN) return children;
  return children.match(/[^]{8,}?(?:::|[_./<(*]+|[a-z](?=[A-Z]))|[^]+/g)!.map((part, i) => (
    <Fragment key={i}>
      {i > 0 && <wbr />}
      {part}
    </Fragment>
  ));
}
