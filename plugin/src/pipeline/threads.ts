import {availableParallelism} from 'node:os';
import {Tinypool} from 'tinypool';

/** A worker has jobs waiting, since the main thread can hand out none while it parses. */
export const JOBS_PER_WORKER = 4;

let spare: Tinypool | undefined;

/** One worker, which is replaced if it dies. */
function startWorker(): Tinypool {
  return new Tinypool({
    filename: new URL('../pipeline/worker.js', import.meta.url).href,
    minThreads: 1,
    maxThreads: 1,
    concurrentTasksPerWorker: JOBS_PER_WORKER,
    resourceLimits: {maxYoungGenerationSizeMb: 96},
  });
}

/** Starts a worker before any file is read, since it takes as long to load the parser as they take to be found. */
export function startSpareWorker(): void {
  if (availableParallelism() > 1) spare ??= startWorker();
}

/** The caller destroys them. A spare worker that is not needed is stopped. */
export function takeWorkers(count: number): Tinypool[] {
  const workers = Array.from({length: count}, (_, i) => (i === 0 && spare) || startWorker());
  if (count === 0) void spare?.destroy();
  spare = undefined;
  return workers;
}
