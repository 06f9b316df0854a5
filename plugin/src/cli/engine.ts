import {subscribe} from 'node:diagnostics_channel';
import {setFlagsFromString} from 'node:v8';

/** Parsing keeps every core busy, so V8's helper threads must do little then. Each flag stands with its usual value. */
const FLAGS: [whileParsing: string, usual: string][] = [
  // Node 20 has no mid-tier compiler. These keep optimising to small, hot functions.
  ['--max-optimized-bytecode-size=600', '--max-optimized-bytecode-size=61440'],
  ['--interrupt-budget=400000', '--interrupt-budget=67584'],
  ['--max-inlined-bytecode-size=60', '--max-inlined-bytecode-size=460'],
  ['--max-inlined-bytecode-size-cumulative=100', '--max-inlined-bytecode-size-cumulative=920'],
  ['--no-parallel-scavenge', '--parallel-scavenge'],
  ['--no-incremental-marking', '--incremental-marking'],
  // Tokens live as long as their file is read, which it would take for forever.
  ['--no-allocation-site-tracking', '--allocation-site-tracking'],
];

/** Sets V8's flags for a short run. Only the command does, since a plugin shares its process. */
export function tuneEngine(): void {
  if (!process.versions.node.startsWith('20.')) return;
  setFlagsFromString('--no-turbo-loop-peeling --liftoff-only --semi-space-growth-factor=16');
  for (const [whileParsing] of FLAGS) setFlagsFromString(whileParsing);
  subscribe('warpdoc:stage', (stage) => {
    if (stage === 'parse') for (const [, usual] of FLAGS) setFlagsFromString(usual);
  });
}
