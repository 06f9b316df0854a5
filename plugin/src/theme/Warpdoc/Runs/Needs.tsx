import type {ReactNode} from 'react';
import Badge from '@theme/Warpdoc/Badge';
import Link from '@theme/Warpdoc/Link';
import {byCondition, type Need} from 'docusaurus-plugin-warpdoc/client';

export interface Props {
  needs: Need[];
}

function Check({test, when, isPartial, message, isCertain, isBackward, at}: Need): ReactNode {
  return (
    <li data-refused={isCertain}>
      {isBackward && <Badge kind="backward" />}
      {isCertain && <b>Refused: </b>}
      {test && <code>{test}</code>}
      {test && message && ' '}
      {message ? <q>{message}</q> : !test && 'A check'}
      {when && (
        <small>
          {' when '}
          <code>{when}</code>
        </small>
      )}
      {isPartial && <small> in some cases</small>}
      <Link href={at.href} className="wd-run-at">
        {at.text}
      </Link>
    </li>
  );
}

/** What a function or a kernel refuses, in its author's words. */
export default function Needs({needs}: Props): ReactNode {
  return (
    <ul className="wd-plain wd-needs">
      {byCondition(needs).map(({when, needs: own}, i) =>
        when ? (
          <li key={i}>
            <small>
              {'When '}
              <code>{when}</code>:
            </small>
            <Needs needs={own} />
          </li>
        ) : (
          <Check key={i} {...own[0]!} />
        ),
      )}
    </ul>
  );
}
