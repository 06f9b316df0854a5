import {subscribe} from 'node:diagnostics_channel';
import {setFlagsFromString} from 'node:v8';

/** V8's helper threads must do little while warpdoc's own need the cores. Each flag stands with its usual value. */
const HELD_UNTIL: Record<string, [held: string, usual: string][]> = {
  parse: [
    ['--no-parallel-scavenge', '--parallel-scavenge'],
    ['--no-incremental-marking', '--incremental-marking'],
  ],
  analyze: [
    // Node 20 has no mid-tier compiler. These keep optimising to small, hot functions.
    ['--max-optimized-bytecode-size=600', '--max-optimized-bytecode-size=61440'],
    ['--interrupt-budget=400000', '--interrupt-budget=67584'],
    ['--max-inlined-bytecode-size=60', '--max-inlined-bytecode-size=460'],
    ['--max-inlined-bytecode-size-cumulative=100', '--max-inlined-bytecode-size-cumulative=920'],
    // Nearly all that outlives a file is kept to the end, so a full collection would free little.
    ['--heap-growing-percent=1000', '--heap-growing-percent=0'],
    // Tokens live as long as their file is read, which it would take for forever.
    ['--no-allocation-site-tracking', '--allocation-site-tracking'],
  ],
};

/** Sets V8's flags for a short run. Only the command does, since a plugin shares its process. */
export function tuneEngine(): void {
  if (!process.versions.node.startsWith('20.')) return;
  setFlagsFromString('--no-turbo-loop-peeling --liftoff-only --semi-space-growth-factor=16');
  for (const [held] of Object.values(HELD_UNTIL).flat()) setFlagsFromString(held);
  subscribe('warpdoc:stage', (stage) => {
    for (const [, usual] of HELD_UNTIL[stage as string] ?? []) setFlagsFromString(usual);
  });
}
