import type {ReactNode} from 'react';
import type {OccupancyCurve} from 'docusaurus-plugin-warpdoc/client';

export interface Props {
  curves: OccupancyCurve[];
}

const WARP = 32;
const [LEFT, TOP, WIDTH, HEIGHT] = [38, 8, 288, 80];
const TONES = ['kernel', 'device', 'changed'];
const DASHES = [undefined, '5 3', '2 2'];

const xOf = (threads: number): number => LEFT + (threads / 1024) * WIDTH;
const yOf = (percent: number): number => TOP + HEIGHT - (percent / 100) * HEIGHT;

/** Occupancy against block size, with a dot at each launch. */
export default function OccupancyChart({curves}: Props): ReactNode {
  return (
    <figure className="wd-chart">
      <svg viewBox="0 0 344 122" role="img" aria-label="Theoretical occupancy by threads per block">
        {[0, 50, 100].map((percent) => (
          <g key={percent}>
            <path d={`M${LEFT} ${yOf(percent)}h${WIDTH}`} />
            <text x={LEFT - 5} y={yOf(percent) + 3} textAnchor="end">{`${percent}%`}</text>
          </g>
        ))}
        {[32, 256, 512, 768, 1024].map((threads) => (
          <text key={threads} x={xOf(threads)} y={yOf(0) + 14} textAnchor="middle">
            {threads}
          </text>
        ))}
        <text x={xOf(512)} y={yOf(0) + 29} textAnchor="middle">
          threads per block
        </text>
        {curves.map(({percents, launches}, i) => (
          <g key={i} data-kind={TONES[i]}>
            <polyline
              strokeDasharray={DASHES[i]}
              points={percents.map((percent, j) => `${xOf((j + 1) * WARP)},${yOf(percent)}`).join(' ')}
            />
            {launches.map((threads) => (
              <circle
                key={threads}
                r={3.5}
                cx={xOf(Math.min(threads, 1024))}
                cy={yOf(percents[Math.ceil(threads / WARP) - 1] ?? 0)}
              />
            ))}
          </g>
        ))}
      </svg>
      <figcaption>
        {curves.map(({label}, i) => (
          <small key={i} data-kind={TONES[i]}>
            {label}
          </small>
        ))}
      </figcaption>
    </figure>
  );
}
