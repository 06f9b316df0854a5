import type {ReactNode} from 'react';

export interface Props {
  /** Gives the colour: a role, an access or a kind of change. It is the text too, if there are no children. */
  kind: string;
  children?: ReactNode;
}

export default function Badge({kind, children = kind}: Props): ReactNode {
  return (
    <span className="wd-badge" data-kind={kind}>
      {children}
    </span>
  );
}
