#!/usr/bin/env node
import {CommanderError} from 'commander';
import {UsageError} from '../model/diagnostics.js';
import {createCommands} from './commands.js';

function usageErrorIn(error: unknown): UsageError | undefined {
  return error instanceof UsageError ? error : error instanceof Error ? usageErrorIn(error.cause) : undefined;
}

// `warpdoc json | head` closes the pipe early.
process.stdout.on('error', () => process.exit());
// With all output written, there is no use in freeing the heap page by page.
process.on('beforeExit', () => process.exit());

try {
  await createCommands().parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) console.error('warpdoc:', usageErrorIn(error)?.message ?? error);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
}
