import type {ReactNode} from 'react';
import {SECTION_ANCHORS, type Entry as EntryData, type FilePage, type Section} from 'docusaurus-plugin-warpdoc/client';
import Entry from '@theme/Warpdoc/Entry';
import Examples from '@theme/Warpdoc/File/Examples';
import Graph from '@theme/Warpdoc/Symbol/Graph';
import Heading from '@theme/Warpdoc/Text/Heading';
import Libraries from '@theme/Warpdoc/File/Libraries';
import Links from '@theme/Warpdoc/Text/Links';
import Prose from '@theme/Warpdoc/Text/Prose';
import Runs from '@theme/Warpdoc/Runs/Runs';
import Summaries from '@theme/Warpdoc/Overview/Summaries';
import Values from '@theme/Warpdoc/Symbol/Values';

export interface Props {
  page: FilePage;
  viewHref: string;
}

const LONGEST_OPEN_OVERVIEW = 30;

/** The template of a file's page. A section is shown if the table of contents has it. */
export default function FileReference({page, viewHref}: Props): ReactNode {
  const section = (name: Section, content?: ReactNode): ReactNode => {
    const item = page.toc?.find(({id}) => id === SECTION_ANCHORS[name]);
    return (
      item && (
        <>
          <Heading level={item.level} id={item.id}>
            {item.text}
          </Heading>
          <Prose nodes={page.notes[name]} />
          {content}
        </>
      )
    );
  };
  const entries = (list: EntryData[]): ReactNode =>
    list.map((entry) => <Entry key={entry.anchor} entry={entry} source={page.source} viewHref={viewHref} level={4} />);
  return (
    <>
      {section(
        'overview',
        <>
          <Prose nodes={page.doc} />
          {page.runs && (
            <dl className="wd-facts">
              <Runs anchor={SECTION_ANCHORS.overview} runs={page.runs} />
            </dl>
          )}
          {page.contents.length > LONGEST_OPEN_OVERVIEW ? (
            <details className="wd-fold">
              <summary>{`The ${page.contents.length} kernels, functions and classes of this file`}</summary>
              <Summaries rows={page.contents} />
            </details>
          ) : (
            <Summaries rows={page.contents} />
          )}
        </>,
      )}
      {section('components')}
      {section('kernels', entries(page.kernels))}
      {section('device', entries(page.device))}
      {section(
        'other',
        <>
          {entries(page.other)}
          {page.types.length > 0 && (
            <>
              <p className="wd-prose-heading">Type aliases</p>
              <Values rows={page.types} viewHref={viewHref} />
            </>
          )}
        </>,
      )}
      {section('variables', <Values rows={page.variables} viewHref={viewHref} />)}
      {section('examples', <Examples examples={page.examples} />)}
      {section('dependencies', page.graph && <Graph graph={page.graph} title="Dependency graph" isOpen />)}
      {section(
        'internal',
        <ul className="wd-values">
          {page.internal.map(({text, href, summary, names}) => (
            <li key={text}>
              <Links links={[{text, href}]} />
              {summary && ` ${summary}`}
              {names.links.length > 0 && (
                <p>
                  <small>For </small>
                  <Links {...names} />
                </p>
              )}
            </li>
          ))}
        </ul>,
      )}
      {section('external', <Libraries rows={page.external} />)}
      {section(
        'interactions',
        <ul>
          {page.interactions.map(({lead, files, list}, i) => (
            <li key={i}>
              {`${lead} `}
              <Links {...files} />
              {list && (
                <>
                  {': '}
                  <Links {...list} />
                </>
              )}
            </li>
          ))}
        </ul>,
      )}
    </>
  );
}
