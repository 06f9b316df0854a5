import type {ReactNode} from 'react';
import type {ParamRow} from 'docusaurus-plugin-warpdoc/client';
import Badge from '@theme/Warpdoc/Badge';
import Prose from '@theme/Warpdoc/Text/Prose';

export interface Props {
  title: ReactNode;
  rows: ParamRow[];
}

const ACCESS = {read: 'read', write: 'written', 'read-write': 'read and written', unused: 'unused'};

export default function Params({title, rows}: Props): ReactNode {
  const isDescribed = rows.some(({doc}) => doc);
  return (
    <>
      <dt hidden={!title}>{title}</dt>
      <dd className={isDescribed ? 'wd-wide' : undefined}>
        <ul className={isDescribed ? 'wd-params wd-described' : 'wd-params'}>
          {rows.map(({names, inferredType, passing, direction, access, doc, isStray}, i) => (
            <li key={i}>
              <code>{names.join(', ')}</code>
              <span>
                {direction && <small title="The direction that the author gives">{`[${direction}] `}</small>}
                {access && <Badge kind={access}>{ACCESS[access]}</Badge>}
                {isStray && <small> not in the signature</small>}
                {passing && <small>{` ${passing}`}</small>}
                {inferredType && <em title="Inferred from subscripts and typed callees">{` ${inferredType}`}</em>}
              </span>
              {isDescribed && (
                <div>
                  <Prose nodes={doc} />
                </div>
              )}
            </li>
          ))}
        </ul>
        {rows.some(({inferredType}) => inferredType) && <small>Types in italics are inferred from the code.</small>}
      </dd>
    </>
  );
}
