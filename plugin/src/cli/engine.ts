import {subscribe} from 'node:diagnostics_channel';
import {setFlagsFromString} from 'node:v8';

/** V8's helper threads must do little while warpdoc's own need the cores. Each flag has its usual value after a stage. */
const FLAGS: [name: string, value: number | boolean, usual: number | boolean, until: string][] = [
  // Node 20 has no mid-tier compiler. These keep optimising to small, hot functions.
  ['max-optimized-bytecode-size', 600, 61440, 'analyze'],
  ['interrupt-budget', 600000, 67584, 'analyze'],
  ['max-inlined-bytecode-size', 70, 460, 'analyze'],
  ['max-inlined-bytecode-size-cumulative', 200, 920, 'analyze'],
  ['max-inlined-bytecode-size-absolute', 300, 4600, 'analyze'],
  // Nearly all that outlives a file is kept to the end, so a full collection would free little.
  ['heap-growing-percent', 1000, 0, 'analyze'],
  ['incremental-marking', false, true, 'analyze'],
  // The tokens of one large file would make it take all tokens for long-lived.
  ['allocation-site-tracking', false, true, 'analyze'],
  ['parallel-scavenge', false, true, 'parse'],
];

function setFlag(name: string, value: number | boolean): void {
  setFlagsFromString(typeof value === 'number' ? `--${name}=${value}` : `--${value ? '' : 'no-'}${name}`);
}

/**
 * Sets V8's flags for a short run. Only the command does, since a plugin shares its process. Node's own modules are best
 * loaded before, because with other flags V8 refuses their cached code.
 */
export function tuneEngine(): void {
  if (!process.versions.node.startsWith('20.')) return;
  setFlagsFromString('--no-turbo-loop-peeling --liftoff-only --semi-space-growth-factor=16');
  for (const [name, value] of FLAGS) setFlag(name, value);
  subscribe('warpdoc:stage', (stage) => {
    for (const [name, , usual, until] of FLAGS) if (stage === until) setFlag(name, usual);
  });
}
