import {subscribe} from 'node:diagnostics_channel';
import {setFlagsFromString} from 'node:v8';

/** V8's helper threads must do little while warpdoc's own need the cores. Each flag stands with its usual value. */
const FLAGS: [whileReading: string, usual: string][] = [
  // Node 20 has no mid-tier compiler. These keep optimising to small, hot functions.
  ['--max-optimized-bytecode-size=600', '--max-optimized-bytecode-size=61440'],
  ['--interrupt-budget=600000', '--interrupt-budget=67584'],
  ['--no-turbo-inlining', '--turbo-inlining'],
  // Nearly all that outlives a file is kept to the end, so a full collection would free little.
  ['--heap-growing-percent=1000', '--heap-growing-percent=0'],
  ['--no-incremental-marking', '--incremental-marking'],
  // The tokens of one large file would make it take all tokens for long-lived.
  ['--no-allocation-site-tracking', '--allocation-site-tracking'],
];

/** Sets V8's flags for a short run. Only the command does, since a plugin shares its process. */
export function tuneEngine(): void {
  if (!process.versions.node.startsWith('20.')) return;
  setFlagsFromString(
    '--no-turbo-loop-peeling --liftoff-only --semi-space-growth-factor=16 --initial-old-space-size=256',
  );
  for (const [whileReading] of FLAGS) setFlagsFromString(whileReading);
  subscribe('warpdoc:stage', (stage) => {
    if (stage === 'analyze') for (const [, usual] of FLAGS) setFlagsFromString(usual);
  });
}
