import type {ReactNode} from 'react';
import type {OpenCalls as Calls} from 'docusaurus-plugin-warpdoc/client';
import Links from '@theme/Warpdoc/Text/Links';

export interface Props {
  calls: Calls[];
}

/** The calls that depend on a template parameter. */
export default function OpenCalls({calls}: Props): ReactNode {
  return (
    <>
      <dt>Depends on</dt>
      <dd>
        <ul className="wd-plain">
          {calls.map(({param, names, passed}) => (
            <li key={param}>
              <Links links={names.map((text) => ({text}))} />
              {', from template parameter '}
              <code>{param}</code>
              {passed.links.length > 0 && (
                <>
                  {', which is given '}
                  <Links {...passed} />
                </>
              )}
            </li>
          ))}
        </ul>
      </dd>
    </>
  );
}
