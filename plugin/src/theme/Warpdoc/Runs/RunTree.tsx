import {Fragment, useState, type ReactNode} from 'react';
import Badge from '@theme/Warpdoc/Badge';
import Link from '@theme/Warpdoc/Link';
import Name from '@theme/Warpdoc/Text/Name';
import {spellLeaves, type RunLine} from 'docusaurus-plugin-warpdoc/client';

export interface Props {
  lines: RunLine[];
  /** How many levels are open at first. */
  depth: number;
  /** Is called when a reader opens a line whose own lines are not at hand. */
  onWant: () => void;
}

function Words({line}: {line: RunLine}): ReactNode {
  const {kind, text, href, code, through = [], note, when, at} = line;
  const isStep = kind === 'kernel' || kind === 'library' || kind === 'call';
  return (
    <>
      {line.isBackward && <Badge kind="backward" />}
      {through[0] && (
        <small>
          <Link href={through[0].href}>
            <Name>{through[0].text}</Name>
          </Link>
          {' → '}
        </small>
      )}
      {isStep ? (
        <Link href={href} className="wd-name">
          <Name>{text}</Name>
        </Link>
      ) : (
        text && <span className="wd-run-word">{`${text} `}</span>
      )}
      {code && <code>{code}</code>}
      {line.arguments && <code className="wd-run-arguments">{line.arguments}</code>}
      {note && <small>{` ${note}`}</small>}
      {line.seen && (
        <span title={`Seen to run, with this share of GPU time in ${line.seen.profile}`}>
          {' '}
          <Badge kind="added">{`ran ${line.seen.share}`}</Badge>
        </span>
      )}
      {when && (
        <>
          <span className="wd-run-word"> when </span>
          <code>{when}</code>
        </>
      )}
      {at && kind !== 'call' && (
        <Link href={at.href} className="wd-run-at">
          {at.text}
        </Link>
      )}
    </>
  );
}

function Line({line, depth, onWant}: Omit<Props, 'lines'> & {line: RunLine}): ReactNode {
  const [isChosen, setChosen] = useState<boolean>();
  const {kind, lines, variants} = line;
  const isOpen = isChosen ?? (depth > 0 && !!(lines ?? variants));
  if (!(lines ?? line.leaves ?? variants))
    return (
      <li data-kind={kind}>
        <Words line={line} />
      </li>
    );
  const leaves = variants ? '' : spellLeaves(line);
  const toggle = (): void => {
    setChosen(!isOpen);
    if (!isOpen && !lines && !variants) onWant();
  };
  return (
    <li data-kind={kind}>
      <button
        type="button"
        className="wd-run-toggle"
        aria-expanded={isOpen}
        aria-label={[line.text, line.code].filter(Boolean).join(' ')}
        onClick={toggle}
      />
      <Words line={line} />
      {!isOpen && leaves && <small className="wd-run-leaves">{leaves}</small>}
      {isOpen && variants && (
        <dl className="wd-sets">
          {variants.map(([param, choices]) => (
            <Fragment key={param}>
              <dt>
                <code>{param}</code>
              </dt>
              <dd>{choices}</dd>
            </Fragment>
          ))}
        </dl>
      )}
      {isOpen && lines && <RunTree lines={lines} depth={depth - 1} onWant={onWant} />}
      {isOpen && !lines && !variants && <small className="wd-run-waiting">{`It may run ${leaves}.`}</small>}
    </li>
  );
}

/** What a function runs, in the order of its code. */
export default function RunTree({lines, depth, onWant}: Props): ReactNode {
  return (
    <ul className="wd-runs">
      {lines.map((line, i) => (
        <Line key={`${i} ${line.text}`} line={line} depth={depth} onWant={onWant} />
      ))}
    </ul>
  );
}
