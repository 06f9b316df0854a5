import {useEffect, useRef, useState, type ReactNode} from 'react';
import type {SourceChunk as Chunk, SourceInfo} from 'docusaurus-plugin-warpdoc/client';
import Failure from '@theme/Warpdoc/Site/Failure';
import Listing, {type Props as ListingProps} from '@theme/Warpdoc/Text/Listing';
import {isReturning} from '@theme/Warpdoc/Site/usePlace';
import useData from '@theme/Warpdoc/Site/useData';

export interface Props extends Pick<ListingProps, 'lines' | 'viewHref' | 'selected'> {
  source: SourceInfo;
  index: number;
}

/** The chunks that are far from the screen are fetched one by one, this far apart. */
const TURN_MS = 150;

/** One chunk of a file. It keeps its room from the start, and is fetched when it comes near the screen or its turn comes, so that the browser's Find has all of it. */
export default function SourceChunk({source, index, lines, viewHref, selected}: Props): ReactNode {
  const [first, next] = source.starts.slice(index) as [number, number];
  const start = selected?.[0];
  const holdsSelected = start !== undefined && start >= first && start < next;
  const element = useRef<HTMLDivElement>(null);
  const [isNear, setNear] = useState(false);
  const {data, retry} = useData<Chunk>(
    isNear || holdsSelected ? `${source.chunks}/${index}.json` : undefined,
    source.version,
  );
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.some(({isIntersecting}) => isIntersecting) && setNear(true),
      {rootMargin: '1500px'},
    );
    observer.observe(element.current!);
    const timer = setTimeout(() => setNear(true), TURN_MS * (index + 1));
    return () => {
      observer.disconnect();
      clearTimeout(timer);
    };
  }, [index]);
  const isLoaded = data !== undefined;
  useEffect(() => {
    if (!holdsSelected || !isLoaded || isReturning()) return;
    const line = document.getElementById(`L${start}`);
    const {top = 0} = line?.getBoundingClientRect() ?? {};
    if (top < 150 || top > window.innerHeight - 50) line?.scrollIntoView({block: 'center'});
  }, [holdsSelected, isLoaded, start]);
  const count = Math.min(next - 1, lines?.[1] ?? Infinity) - Math.max(first, lines?.[0] ?? 0) + 1;
  return (
    <div ref={element} style={{minHeight: `calc(${count} * var(--wd-line-height))`}}>
      {data && (
        <Listing
          {...data}
          language={source.language}
          firstLine={first}
          lines={lines}
          viewHref={viewHref}
          selected={selected}
        />
      )}
      {retry && <Failure what="The source" retry={retry} />}
    </div>
  );
}
