import {subscribe} from 'node:diagnostics_channel';
import {setFlagsFromString} from 'node:v8';

/** Node 20 has no mid-tier compiler, and a third of a short run's time goes on optimising. These keep that to small, hot functions. */
const COMPILER_FLAGS = [
  '--max-optimized-bytecode-size=600',
  '--interrupt-budget=400000',
  '--max-inlined-bytecode-size=60',
  '--max-inlined-bytecode-size-cumulative=100',
  '--no-turbo-loop-peeling',
  '--liftoff-only',
  '--semi-space-growth-factor=16',
];

const OFF_WHILE_PARSING = [
  // Tokens live as long as their file is read, which it would take for forever.
  'allocation-site-tracking',
  // The collector's helper threads would take the cores that parse.
  'parallel-scavenge',
  'incremental-marking',
];

/** Sets V8's flags for a short run. Only the command does, since a plugin shares its process. */
export function tuneEngine(): void {
  if (!process.versions.node.startsWith('20.')) return;
  setFlagsFromString([...COMPILER_FLAGS, ...OFF_WHILE_PARSING.map((flag) => `--no-${flag}`)].join(' '));
  subscribe('warpdoc:stage', (stage) => {
    if (stage === 'parse') setFlagsFromString(OFF_WHILE_PARSING.map((flag) => `--${flag}`).join(' '));
  });
}
