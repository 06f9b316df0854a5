import type {ReactNode} from 'react';
import SourceChunk, {type Props as ChunkProps} from '@theme/Warpdoc/File/SourceChunk';

export type Props = Omit<ChunkProps, 'index'>;

/** A whole file, or some of its lines. */
export default function Source(props: Props): ReactNode {
  const {
    source: {starts},
    lines: [first, last] = [1, Infinity],
  } = props;
  return (
    <div className="wd-source" tabIndex={0}>
      <div>
        {starts
          .slice(1)
          .map((next, i) => next > first && starts[i]! <= last && <SourceChunk key={i} index={i} {...props} />)}
      </div>
    </div>
  );
}
