#!/usr/bin/env node
import {setFlagsFromString} from 'node:v8';
import {CommanderError} from 'commander';
import {UsageError} from '../model/diagnostics.js';
import {createCommands} from './commands.js';

function usageErrorIn(error: unknown): UsageError | undefined {
  return error instanceof UsageError ? error : error instanceof Error ? usageErrorIn(error.cause) : undefined;
}

const NODE_20_FLAGS = [
  // It has no mid-tier compiler, and a third of a short run's time goes on optimising. These keep that to small, hot functions.
  '--max-optimized-bytecode-size=600',
  '--interrupt-budget=400000',
  '--max-inlined-bytecode-size=60',
  '--max-inlined-bytecode-size-cumulative=100',
  '--no-turbo-loop-peeling',
  '--liftoff-only',
  // Tokens live as long as their file is read, which it would take for forever.
  '--no-allocation-site-tracking',
  '--semi-space-growth-factor=16',
  // The collector's helper threads would take the cores that parse.
  '--no-parallel-scavenge',
  '--no-incremental-marking',
];
if (process.versions.node.startsWith('20.')) setFlagsFromString(NODE_20_FLAGS.join(' '));
// `warpdoc json | head` closes the pipe early.
process.stdout.on('error', () => process.exit());

try {
  await createCommands().parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) console.error('warpdoc:', usageErrorIn(error)?.message ?? error);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
}
