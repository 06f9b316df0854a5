import {type CSSProperties, type ReactNode} from 'react';
import type {Entry as EntryData, SourceInfo} from 'docusaurus-plugin-warpdoc/client';
import Badge from '@theme/Warpdoc/Badge';
import Runs from '@theme/Warpdoc/Runs/Runs';
import Body from '@theme/Warpdoc/Symbol/Body';
import Code from '@theme/Warpdoc/Symbol/Code';
import Facts from '@theme/Warpdoc/Symbol/Facts';
import Graph from '@theme/Warpdoc/Symbol/Graph';
import Heading from '@theme/Warpdoc/Text/Heading';
import Link from '@theme/Warpdoc/Link';
import Links from '@theme/Warpdoc/Text/Links';
import Listing from '@theme/Warpdoc/Text/Listing';
import Members from '@theme/Warpdoc/Symbol/Members';
import MethodRuns from '@theme/Warpdoc/Symbol/MethodRuns';
import Name from '@theme/Warpdoc/Text/Name';
import Prose from '@theme/Warpdoc/Text/Prose';
import Values from '@theme/Warpdoc/Symbol/Values';

export interface Props {
  entry: EntryData;
  /** The source view of its file. */
  viewHref: string;
  source?: SourceInfo;
  /** The level of its heading. A card in a guide has none. */
  level?: number;
}

/** In lines. A longer one scrolls, so that the facts below it stay in the first screen. */
const LONGEST_OPEN_SIGNATURE = 12;

/** A kernel, function, class or enum. */
export default function Entry({entry, viewHref, source, level}: Props): ReactNode {
  const {
    anchor,
    name,
    overload,
    scope,
    labels,
    mark,
    condition,
    group,
    signature,
    lines,
    lambda,
    doc,
    kernel,
    graph,
    values,
    members,
  } = entry;
  const title = overload ? `${name} ${overload}` : name;
  const inner = (
    <>
      {values && labels.includes('class') && <p className="wd-prose-heading">Types and fields</p>}
      {values && <Values rows={values} viewHref={viewHref} />}
      {members?.map((member) => (
        <Entry key={member.anchor} entry={member} viewHref={viewHref} source={source} level={level && level + 1} />
      ))}
      {entry.privateValues && <Values rows={entry.privateValues} viewHref={viewHref} />}
    </>
  );
  const signatureLines = signature
    .map((piece) => (typeof piece === 'string' ? piece : piece[0]))
    .join('')
    .split('\n');
  // A folded signature still shows the name, below however many template parameters.
  const shownLines = Math.max(7, signatureLines.findIndex((line) => line.includes(`${name}(`)) + 4);
  const isLong = signatureLines.length > (entry.isFolded ? shownLines + 1 : LONGEST_OPEN_SIGNATURE) || undefined;
  return (
    <>
      {group && <p className="wd-prose-heading">{group}</p>}
      <section className="wd-entry" data-kind={labels[0]}>
        <header>
          {level ? (
            <Heading level={level} id={anchor}>
              <Name>{title}</Name>
            </Heading>
          ) : (
            <b>
              <Link href={viewHref.replace(/\?.*/, `#${anchor}`)}>{title}</Link>
            </b>
          )}
          {[...labels, ...(mark ? [mark] : [])].map((label) => (
            <Badge key={label} kind={label} />
          ))}
          {lambda ? (
            <small>
              {`${lambda.noun} in `}
              <Links links={[lambda.enclosing]} />
            </small>
          ) : (
            scope && !name.startsWith(`${scope}::`) && <small>{`in ${scope}`}</small>
          )}
          <Link href={`${viewHref}#L${lines[0]}`} className="wd-at">{`line ${lines[0]}`}</Link>
        </header>
        {condition && <small className="wd-condition">{`${entry.isPython ? '' : '#'}if ${condition}`}</small>}
        <pre
          className="wd-signature"
          data-folded={isLong}
          tabIndex={isLong ? 0 : undefined}
          style={isLong ? ({'--wd-height': `${shownLines}lh`} as CSSProperties) : undefined}
        >
          <Code code={signature} name={name} />
        </pre>
        <Prose nodes={entry.isFolded ? doc?.slice(0, 1) : doc} />
        {entry.methodRuns && <MethodRuns rows={entry.methodRuns} />}
        {level && !entry.foldsMembers && <Members entry={entry} />}
        {lambda && (
          <Listing
            text={lambda.code}
            language={entry.isPython ? 'python' : 'cpp'}
            firstLine={lambda.firstLine}
            viewHref={viewHref}
          />
        )}
        {entry.runs && !kernel && (
          <dl className="wd-facts">
            <Runs anchor={anchor} runs={entry.runs} />
          </dl>
        )}
        {entry.isFolded ? (
          <details className="wd-fold">
            <summary>Description, parameters and callers</summary>
            <Prose nodes={doc?.slice(1)} />
            <Facts entry={entry} />
          </details>
        ) : (
          <Facts entry={entry} />
        )}
        {graph && <Graph graph={graph} title="Call graph" />}
        {entry.hasBody && !lambda?.isWhole && source && <Body source={source} lines={lines} viewHref={viewHref} />}
        {entry.foldsMembers ? (
          <details className="wd-fold">
            <summary>{`Members (${(values?.length ?? 0) + (members?.length ?? 0) + (entry.privateValues?.length ?? 0)})`}</summary>
            <Members entry={entry} />
            {inner}
          </details>
        ) : (
          inner
        )}
      </section>
    </>
  );
}
