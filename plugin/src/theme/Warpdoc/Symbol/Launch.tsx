import {Fragment, type ReactNode} from 'react';
import type {Launcher, LaunchRow} from 'docusaurus-plugin-warpdoc/client';
import Badge from '@theme/Warpdoc/Badge';
import Link from '@theme/Warpdoc/Link';
import Links from '@theme/Warpdoc/Text/Links';
import Name from '@theme/Warpdoc/Text/Name';

export interface Props {
  launch: LaunchRow;
}

const OPEN_LAUNCHERS = 3;
const OPEN_DEFINITIONS = 3;

function By({launcher: {from, sites, constants, when, isRepeated}}: {launcher: Launcher}): ReactNode {
  return (
    <>
      {'Launched by '}
      <Links links={[from]} />
      {' at '}
      <Links {...sites} />
      {isRepeated && ', in a loop'}
      {constants && (
        <>
          {' with '}
          <code>{constants}</code>
        </>
      )}
      {when && (
        <>
          {' when '}
          <code>{when}</code>
        </>
      )}
    </>
  );
}

/** One configuration of a kernel, with the functions that launch it so. */
export default function Launch({
  launch: {launchers, via, isAmbiguous, isUntraced, lacksSizes, settings, where},
}: Props): ReactNode {
  const open = launchers.slice(0, launchers.length > OPEN_LAUNCHERS ? 1 : undefined);
  const rest = launchers.slice(open.length);
  const openCount = where.length > OPEN_DEFINITIONS + 1 ? OPEN_DEFINITIONS : where.length;
  const definitions = where.map(({text, href}) => (
    <small key={text}>
      <Link href={href}>{text}</Link>
    </small>
  ));
  return (
    <div className="wd-launch">
      {open.map((launcher, i) => (
        <p key={i}>
          <By launcher={launcher} />
          {via && (
            <>
              {' through '}
              <Links links={[via]} />
            </>
          )}{' '}
          {isAmbiguous && <Badge kind="ambiguous">may be a namesake’s launch</Badge>}
          {isUntraced && <Badge kind="ambiguous">not traced</Badge>}
        </p>
      ))}
      {rest.length > 0 && (
        <details className="wd-fold">
          <summary>{`The same sizes in ${rest.length} more functions`}</summary>
          {rest.map((launcher, i) => (
            <p key={i}>
              <By launcher={launcher} />
            </p>
          ))}
        </details>
      )}
      {lacksSizes && <small>Its sizes could not be worked out.</small>}
      {settings.length > 0 && (
        <dl>
          {settings.map(([label, {text, value, givenAt, isUndefined}]) => (
            <Fragment key={label}>
              <dt>{label}</dt>
              <dd>
                {value && (
                  <b>
                    <Name>{value}</Name>
                  </b>
                )}{' '}
                {text && (
                  <code>
                    <Name>{text}</Name>
                  </code>
                )}
                {isUndefined && <span>is not defined in these sources.</span>}
                {givenAt && (
                  <span>
                    {givenAt.links.length > 0 ? 'as given by ' : 'as its caller gives it'}
                    <Links {...givenAt} />
                  </span>
                )}
              </dd>
            </Fragment>
          ))}
          {where.length > 0 && (
            <>
              <dt>where</dt>
              <dd>
                {definitions.slice(0, openCount)}
                {where.length > openCount && (
                  <details className="wd-fold">
                    <summary>{`${where.length - openCount} more`}</summary>
                    {definitions.slice(openCount)}
                  </details>
                )}
              </dd>
            </>
          )}
        </dl>
      )}
    </div>
  );
}
