import type {ReactNode} from 'react';
import Badge from '@theme/Warpdoc/Badge';
import Runs from '@theme/Warpdoc/Runs/Runs';
import Fields from '@theme/Warpdoc/Symbol/Fields';
import Gaps from '@theme/Warpdoc/Symbol/Gaps';
import KernelFacts from '@theme/Warpdoc/Symbol/KernelFacts';
import Link from '@theme/Warpdoc/Link';
import Links from '@theme/Warpdoc/Text/Links';
import OpenCalls from '@theme/Warpdoc/Symbol/OpenCalls';
import Params from '@theme/Warpdoc/Symbol/Params';
import Prose from '@theme/Warpdoc/Text/Prose';
import Relations from '@theme/Warpdoc/Symbol/Relations';
import type {Entry} from 'docusaurus-plugin-warpdoc/client';

export interface Props {
  entry: Entry;
}

/** The rows of an entry: its parameters, what a kernel does, and what it is linked to. */
export default function Facts({entry}: Props): ReactNode {
  const {anchor, templateParams, params, returns, kernel, uses, relations} = entry;
  if (!(templateParams ?? params ?? returns ?? kernel ?? uses ?? relations ?? entry.openCalls ?? entry.gaps))
    return null;
  return (
    <dl className="wd-facts">
      {templateParams && <Params title="Template parameters" rows={templateParams} />}
      {params && <Params title="Parameters" rows={params} />}
      {entry.fields?.map(([param, rows]) => (
        <Fields key={param} param={param} rows={rows} />
      ))}
      {(params ?? entry.fields) && entry.gaps?.some(({fact}) => fact === 'params') && (
        <>
          <dt>Perhaps more</dt>
          <dd>
            <small>Some arrays were not followed: see below.</small>
          </dd>
        </>
      )}
      {returns && (
        <>
          <dt>Returns</dt>
          <dd>
            <Prose nodes={returns} />
          </dd>
        </>
      )}
      {kernel && <KernelFacts anchor={anchor} facts={kernel} paths={entry.paths} />}
      {uses && (
        <>
          <dt>Uses</dt>
          <dd>
            <ul className="wd-plain">
              {uses.map(({feature, chain, guide, condition: under, architectures}) => (
                <li key={feature}>
                  <Link href={guide}>
                    <Badge kind="feature">{feature}</Badge>
                  </Link>{' '}
                  <Links links={chain} separator=" → " />
                  {architectures && ` on ${architectures},`}
                  {under && <small>{` only under #if ${under}`}</small>}
                </li>
              ))}
            </ul>
          </dd>
        </>
      )}
      {entry.runs && kernel && <Runs anchor={anchor} runs={entry.runs} />}
      {entry.gaps && <Gaps gaps={entry.gaps} />}
      {relations && <Relations relations={relations} />}
      {entry.openCalls && <OpenCalls calls={entry.openCalls} />}
    </dl>
  );
}
