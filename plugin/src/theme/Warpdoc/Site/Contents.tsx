import {useMemo, useState, type ReactNode} from 'react';
import type {Frame} from 'docusaurus-plugin-warpdoc/client';
import TOC from '@theme/TOC';
import TOCCollapsible from '@theme/TOCCollapsible';
import FilterInput from '@theme/Warpdoc/Search/FilterInput';

export interface Props {
  toc: NonNullable<Frame['toc']>;
  isFolded?: boolean;
}

const MAX_UNFILTERED = 30;
/** Past this, the deepest level is left to the filter. */
const MAX_SHOWN = 150;

/** A page's table of contents. A long one has a filter, which finds methods by their classes too: `gemm run`. */
export default function Contents({toc, isFolded}: Props): ReactNode {
  const [filter, setFilter] = useState('');
  const headings = useMemo(() => {
    const words = filter
      .toLowerCase()
      .split(/[\s:.]+/)
      .filter(Boolean);
    let owner = '';
    const named = toc.map((item) => ({
      ...item,
      level: 2,
      text: item.level > 4 ? `${owner} · ${item.text}` : (owner = item.text),
    }));
    const deepest = [5, 4].find((depth) => toc.filter(({level}) => level <= depth).length <= MAX_SHOWN) ?? 3;
    const shown =
      words.length > 0
        ? named.filter(({text}) => words.every((word) => text.toLowerCase().includes(word)))
        : toc.filter(({level}) => level <= deepest);
    // Docusaurus takes a heading's text as HTML.
    return shown.map(({id, text, level}) => ({
      id,
      level,
      value: text.replaceAll('&', '&amp;').replaceAll('<', '&lt;'),
    }));
  }, [toc, filter]);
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
      {isFolded && !filter ? (
        <TOCCollapsible toc={headings} maxHeadingLevel={5} />
      ) : (
        <TOC toc={headings} maxHeadingLevel={5} />
      )}
    </div>
  );
}
