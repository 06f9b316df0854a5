import {useState, type ReactNode} from 'react';
import Needs from '@theme/Warpdoc/Runs/Needs';
import RunTree from '@theme/Warpdoc/Runs/RunTree';
import TryValues from '@theme/Warpdoc/Runs/TryValues';
import useGiven from '@theme/Warpdoc/Runs/useGiven';
import useOutline from '@theme/Warpdoc/Runs/useOutline';
import Failure from '@theme/Warpdoc/Site/Failure';
import {openDepthOf, type RunLine, type Runs as Data} from 'docusaurus-plugin-warpdoc/client';

export interface Props {
  anchor: string;
  runs: Data;
}

const FIRST_NEEDS = 3;

const profilesIn = (lines: RunLine[] = []): string[] =>
  lines.flatMap(({seen, lines: inner}) => (seen ? [seen.profile] : profilesIn(inner)));

/** What a function runs and needs, for any values or for those that a reader tries. */
export default function Runs({anchor, runs}: Props): ReactNode {
  const [given, setGiven] = useGiven(anchor);
  const [isAsked, setAsked] = useState(false);
  const [isTrying, setTrying] = useState(false);
  const [showsAllNeeds, setShowsAllNeeds] = useState(false);
  const hasValues = Object.keys(given).length > 0;
  const {whole, chosen, retry} = useOutline(runs, given, isAsked || isTrying || showsAllNeeds || hasValues);
  const {lines, needs} = chosen ?? runs;
  const profiles = Array.from(new Set(profilesIn(lines)));
  const isRefused = needs[0]?.isCertain && hasValues;
  return (
    <>
      {runs.lines.length > 0 && (
        <>
          <dt>Runs</dt>
          <dd className="wd-wide">
            {runs.hasConditions && (
              <details
                className="wd-fold wd-trying"
                open={isTrying || hasValues}
                onToggle={({currentTarget}) => setTrying(currentTarget.open)}
              >
                <summary>Try values</summary>
                {whole && chosen && (
                  <TryValues terms={whole.terms} open={chosen.terms} given={given} onChange={setGiven} />
                )}
              </details>
            )}
            <div aria-live={hasValues ? 'polite' : undefined}>
              <RunTree
                key={JSON.stringify(chosen ? given : {})}
                lines={lines}
                depth={chosen && hasValues ? openDepthOf(lines) : runs.depth}
                onWant={() => setAsked(true)}
              />
              {isRefused ? (
                <Needs needs={needs.slice(0, 1)} />
              ) : (
                lines.length === 0 && <p>With these values, nothing runs.</p>
              )}
            </div>
            {profiles.length > 0 && (
              <small>{`Shares are of GPU time in ${profiles.join(' or ')}, from all callers.`}</small>
            )}
            {retry && <Failure what="The rest of this tree" retry={retry} />}
          </dd>
        </>
      )}
      {needs.length > 0 && !isRefused && (
        <>
          <dt>Needs</dt>
          <dd className="wd-wide">
            <Needs needs={needs.slice(0, FIRST_NEEDS)} />
            {(chosen ? needs.length > FIRST_NEEDS : runs.hasMoreNeeds) && (
              <details className="wd-fold" onToggle={({currentTarget}) => setShowsAllNeeds(currentTarget.open)}>
                <summary>More checks</summary>
                {showsAllNeeds && <Needs needs={needs.slice(FIRST_NEEDS)} />}
              </details>
            )}
          </dd>
        </>
      )}
    </>
  );
}
