import type {ReactNode} from 'react';
import type {ParamRow} from 'docusaurus-plugin-warpdoc/client';
import Label from '@theme/Warpdoc/Text/Label';
import Params from '@theme/Warpdoc/Symbol/Params';

export interface Props {
  param: string;
  rows: ParamRow[];
}

const MAX_OPEN_ROWS = 8;

/** The fields of a parameter that is a struct. A long list is folded. */
export default function Fields({param, rows}: Props): ReactNode {
  const title = <Label>{`Fields of ${param}`}</Label>;
  if (rows.length <= MAX_OPEN_ROWS) return <Params title={title} rows={rows} />;
  return (
    <>
      <dt>{title}</dt>
      <dd>
        <details className="wd-fold">
          <summary>{`${rows.flatMap(({names}) => names).length} fields with a comment or a known access`}</summary>
          <dl>
            <Params title="" rows={rows} />
          </dl>
        </details>
      </dd>
    </>
  );
}
