import type {ReactNode} from 'react';
import useBrokenLinks from '@docusaurus/useBrokenLinks';
import type {ValueRow} from 'docusaurus-plugin-warpdoc/client';
import Badge from '@theme/Warpdoc/Badge';
import Code from '@theme/Warpdoc/Symbol/Code';
import Link from '@theme/Warpdoc/Link';
import Links from '@theme/Warpdoc/Text/Links';
import Prose from '@theme/Warpdoc/Text/Prose';

export interface Props {
  rows: ValueRow[];
  viewHref: string;
}

/** Constants, macros, fields, enumerators and aliases. */
export default function Values({rows, viewHref}: Props): ReactNode {
  const brokenLinks = useBrokenLinks();
  for (const {anchor} of rows) brokenLinks.collectAnchor(anchor);
  return (
    <ul className="wd-values">
      {rows.map(({anchor, name, line, labels, type, value, doc, condition, users}, i) => {
        const isAlias = labels?.[0] === 'type';
        return (
          <li key={i} id={anchor}>
            <code>
              {type && !isAlias && (
                <>
                  <Code code={type} />{' '}
                </>
              )}
              <b>
                <Link href={`${viewHref}#L${line}`}>{name}</Link>
              </b>
              {isAlias && type ? (
                <>
                  {' = '}
                  <Code code={type} />
                </>
              ) : (
                value && ` = ${value}`
              )}
            </code>
            {labels?.map((label) => label !== 'type' && <Badge key={label} kind={label} />)}
            {condition && <small className="wd-condition">{`#if ${condition}`}</small>}
            <Prose nodes={doc} />
            {users && (
              <p>
                <small>Used by </small>
                <Links {...users} />
              </p>
            )}
          </li>
        );
      })}
    </ul>
  );
}
