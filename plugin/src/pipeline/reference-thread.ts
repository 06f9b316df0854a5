/**
 * A large project is linked in a thread of its own, since only a new thread can be given a larger young generation. With
 * Node's usual one, collecting garbage takes a quarter of the time. All that linking leaves behind also ends with the thread.
 */
import {Worker} from 'node:worker_threads';
import {UsageError} from '../model/diagnostics.js';
import type {JobControls, ReferenceJob} from './make-reference.js';
import {endStage, type Stage} from './stages.js';

export type ThreadMessage =
  | {kind: 'progress'; done: number; total: number}
  | {kind: 'stage'; stage: Stage}
  | {kind: 'refusal'; message: string}
  | {kind: 'reference'; serialized: Uint8Array};

/** With less text, starting the thread and copying its result cost more than it saves. */
const BYTES_FOR_THREAD = 2_500_000;
const YOUNG_MEGABYTES = 384;

const OUT_OF_MEMORY =
  'Linking ran out of memory. Document a smaller folder, leave files out with "exclude", or set NODE_OPTIONS=--max-old-space-size=8192.';

export function isWorthThread({sources}: ReferenceJob): boolean {
  return sources.reduce((sum, {text}) => sum + text.length, 0) > BYTES_FOR_THREAD;
}

/** Returns the reference as the cache stores it. */
export function makeInThread(job: ReferenceJob, {onProgress, onLinking}: JobControls): Promise<Uint8Array> {
  const worker = new Worker(new URL('../pipeline/reference-worker.js', import.meta.url), {
    workerData: job,
    resourceLimits: {maxYoungGenerationSizeMb: YOUNG_MEGABYTES},
  });
  return new Promise((resolve, reject) => {
    worker.on('error', (error: NodeJS.ErrnoException) =>
      reject(error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? new UsageError(OUT_OF_MEMORY) : error),
    );
    worker.on('message', (message: ThreadMessage) => {
      if (message.kind === 'stage' && message.stage === 'parse') onLinking?.();
      if (message.kind === 'progress') onProgress?.(message.done, message.total);
      else if (message.kind === 'stage') endStage(message.stage);
      else if (message.kind === 'refusal') reject(new UsageError(message.message));
      // The thread's heap is freed first, so that it and the copy do not add up.
      else void worker.terminate().then(() => resolve(message.serialized));
    });
  });
}
