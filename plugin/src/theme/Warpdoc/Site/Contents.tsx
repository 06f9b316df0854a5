import {useMemo, useState, type ReactNode} from 'react';
import type {Frame} from 'docusaurus-plugin-warpdoc/client';
import TOC from '@theme/TOC';
import TOCCollapsible from '@theme/TOCCollapsible';
import FilterInput from '@theme/Warpdoc/Search/FilterInput';
import breakName from '@theme/Warpdoc/Text/breakName';
import Name from '@theme/Warpdoc/Text/Name';

export interface Props {
  toc: NonNullable<Frame['toc']>;
  isFolded?: boolean;
}

type Toc = Props['toc'];

const LONGEST_UNBROKEN = 22;
const MAX_UNFILTERED = 30;
/** Past this, the deepest level is left to the filter. */
const MAX_SHOWN = 150;

/** Docusaurus takes a heading's text as HTML. */
function toHeadings(toc: Toc): {id: string; level: number; value: string}[] {
  const deepest = [5, 4].find((depth) => toc.filter(({level}) => level <= depth).length <= MAX_SHOWN) ?? 3;
  return toc
    .filter(({level}) => level <= deepest)
    .map(({id, text, level}) => ({
      id,
      level,
      value: breakName(text, LONGEST_UNBROKEN)
        .map((part) => part.replaceAll('&', '&amp;').replaceAll('<', '&lt;'))
        .join('<wbr>'),
    }));
}

/** Methods are found by their classes too: `gemm run`. */
function findMatches(toc: Toc, filter: string): Toc {
  const words = filter.toLowerCase().split(/[\s:.]+/);
  // A method has level 5, and follows its class.
  let owner = '';
  return toc
    .map((item) => ({...item, text: item.level > 4 ? `${owner} · ${item.text}` : (owner = item.text)}))
    .filter(({text}) => words.every((word) => text.toLowerCase().includes(word)));
}

/** Docusaurus's own list of headings is hidden on a phone. */
function Matches({matches}: {matches: Toc}): ReactNode {
  return (
    <div className="wd-matches thin-scrollbar">
      <p role="status" className="wd-status">
        {matches.length === 0 ? 'No entry on this page has that name.' : `${matches.length} on this page`}
      </p>
      <ul>
        {matches.map(({id, text}, i) => (
          <li key={i}>
            <a href={`#${id}`}>
              <Name>{text}</Name>
            </a>
          </li>
        ))}
      </ul>
    </div>
  );
}

/** A page's table of contents. A long one has a filter. */
export default function Contents({toc, isFolded}: Props): ReactNode {
  const [filter, setFilter] = useState('');
  const headings = useMemo(() => toHeadings(toc), [toc]);
  const List = isFolded ? TOCCollapsible : TOC;
  return (
    <div className={isFolded ? 'wd-toc-mobile' : 'wd-toc'}>
      {toc.length > MAX_UNFILTERED && (
        <FilterInput
          label="Filter this page's contents"
          placeholder="Filter this page"
          value={filter}
          onChange={setFilter}
        />
      )}
      {filter.trim() && toc.length > MAX_UNFILTERED ? (
        <Matches matches={findMatches(toc, filter)} />
      ) : (
        <List toc={headings} maxHeadingLevel={5} />
      )}
    </div>
  );
}
