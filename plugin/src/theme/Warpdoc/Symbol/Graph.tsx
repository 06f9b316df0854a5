import {useId, type ReactNode} from 'react';
import type {Graph as Drawing} from 'docusaurus-plugin-warpdoc/client';
import Link from '@theme/Warpdoc/Link';

export interface Props {
  graph: Drawing;
  title: string;
  isOpen?: boolean;
}

export default function Graph({graph: {width, height, nodes, edges}, title, isOpen}: Props): ReactNode {
  const arrow = useId();
  return (
    <details className="wd-fold" open={isOpen}>
      <summary>{title}</summary>
      <div className="wd-graph">
        <svg
          viewBox={`0 0 ${width} ${height}`}
          style={{maxWidth: width, minWidth: width * 0.75}}
          role="group"
          aria-label={title}
        >
          <marker id={arrow} viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" orient="auto">
            <path d="M0 0L8 4L0 8z" />
          </marker>
          {edges.map(({path, isDashed}, i) => (
            <path key={i} d={path} markerEnd={`url(#${arrow})`} strokeDasharray={isDashed ? '4 3' : undefined} />
          ))}
          {nodes.map(({x, y, width: nodeWidth, tone, text, note, href}, i) => (
            <g key={i} data-kind={tone}>
              <Link href={href}>
                {note !== text && <title>{note}</title>}
                <rect x={x} y={y} width={nodeWidth} height="28" rx="6" />
                <text x={x + nodeWidth / 2} y={y + 18}>
                  {text}
                </text>
              </Link>
            </g>
          ))}
        </svg>
      </div>
    </details>
  );
}
