import {Fragment, useState, type ReactNode} from 'react';
import type {Entry, PathStep} from 'docusaurus-plugin-warpdoc/client';
import Links from '@theme/Warpdoc/Text/Links';

export interface Props {
  paths: NonNullable<Entry['paths']>;
}

function Hidden({steps}: {steps: PathStep[]}): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return isOpen ? (
    steps.map((step, i) => (
      <Fragment key={i}>
        {i > 0 && ' → '}
        <Links links={[step]} />
      </Fragment>
    ))
  ) : (
    <button type="button" className="wd-more" onClick={() => setOpen(true)}>
      {`${steps.length} ${steps.length === 1 ? 'call' : 'calls'}`}
    </button>
  );
}

function Step({step}: {step: PathStep}): ReactNode {
  if (step.hidden) return <Hidden steps={step.hidden} />;
  return (
    <>
      <Links links={[step]} />
      {step.joins && <small>, then as above</small>}
      {step.isConditional && ' in some cases'}
      {step.when && (
        <>
          {' when '}
          <code>{step.when}</code>
        </>
      )}
    </>
  );
}

/** The ways from Python, or from entry points, to a kernel. */
export default function Paths({paths: {title, rows, others}}: Props): ReactNode {
  return (
    <>
      <dt>{title}</dt>
      <dd>
        <ul className="wd-plain wd-paths">
          {rows.map(([start, ...through], i) => (
            <li key={i}>
              <Step step={start!} />
              <small>
                {through.map((step, j) => (
                  <Fragment key={j}>
                    {' → '}
                    <Step step={step} />
                  </Fragment>
                ))}
              </small>
            </li>
          ))}
        </ul>
        {others && (
          <details className="wd-fold">
            <summary>{`${others.links.length + (others.more ?? 0)} more`}</summary>
            <Links {...others} />
          </details>
        )}
      </dd>
    </>
  );
}
