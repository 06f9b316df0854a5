#!/usr/bin/env node
import {setFlagsFromString} from 'node:v8';
import {CommanderError} from 'commander';
import {UsageError} from '../model/diagnostics.js';
import {createCommands} from './commands.js';

function usageErrorIn(error: unknown): UsageError | undefined {
  return error instanceof UsageError ? error : error instanceof Error ? usageErrorIn(error.cause) : undefined;
}

// Node 20 has no mid-tier compiler, and a third of a short run's time goes on optimising it. These keep the optimiser to
// small, hot functions, and its threads off the cores that parse.
if (process.versions.node.startsWith('20.'))
  setFlagsFromString(
    [
      '--max-optimized-bytecode-size=600',
      '--interrupt-budget=400000',
      '--max-inlined-bytecode-size=60',
      '--max-inlined-bytecode-size-cumulative=100',
      '--no-turbo-loop-peeling',
      '--semi-space-growth-factor=16',
      '--no-allocation-site-tracking',
      '--no-incremental-marking',
      '--liftoff-only',
    ].join(' '),
  );
// `warpdoc json | head` closes the pipe early.
process.stdout.on('error', () => process.exit());

try {
  await createCommands().parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) console.error('warpdoc:', usageErrorIn(error)?.message ?? error);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
}
