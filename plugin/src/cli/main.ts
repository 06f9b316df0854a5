#!/usr/bin/env node
import {constants} from 'node:os';
import {setImmediate} from 'node:timers/promises';
import {CommanderError} from 'commander';
import {toInertLine, usageErrorIn} from '../model/diagnostics.js';
import {beforeTemporaryFolders} from '../sources/temporary.js';
import {createCommands} from './commands.js';

function fail(error: unknown): void {
  const message = usageErrorIn(error)?.message;
  console.error('warpdoc:', message ? toInertLine(message) : error);
  process.exitCode = 2;
}

/**
 * Exiting removes the temporary folders. This comes before Docusaurus's own listeners, which exit with 0. Until there is such a
 * folder there is no listener, so that a signal ends the command at once, even in the middle of a long step.
 */
function exitOnSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

process.stdout.on('error', ({code, message}: NodeJS.ErrnoException) => {
  // `warpdoc json | head` closes the pipe early, which is no failure. A full disk is one.
  if (code !== 'EPIPE') fail(`cannot write the output: ${message}`);
  process.exit();
});

beforeTemporaryFolders(exitOnSignals);
try {
  await createCommands().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else fail(error);
}
// A signal that came during the last step is delivered only once the event loop has made a whole turn.
await setImmediate();
await setImmediate();
// With all output written, there is no use in freeing the heap page by page.
process.on('beforeExit', () => process.exit());
