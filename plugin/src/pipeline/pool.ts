import {availableParallelism} from 'node:os';
import {setImmediate} from 'node:timers/promises';
import {deserialize} from 'node:v8';
import {Tinypool} from 'tinypool';
import {dialectOfPath} from '../libraries/index.js';
import {skippedFacts, type FileFacts} from '../facts/file.js';
import {runJob, type ParseJob, type ParseSetup} from './parse-job.js';

/** A thread takes about as long to start and warm up as this much text takes to parse. */
const BYTES_PER_THREAD = 2_000_000;
const MAX_THREADS = 8;
/** A worker has jobs waiting, since the main thread can hand out none while it parses. */
const JOBS_PER_WORKER = 4;

/** Why a file is skipped whose worker has died. Another run may well read it. */
export const READER_FAILED = 'the reader failed on it';

/** How many threads are worth starting beside this one. */
function workersFor(jobs: ParseJob[]): number {
  const worthwhile = Math.floor(jobs.reduce((sum, {text}) => sum + text.length, 0) / BYTES_PER_THREAD);
  return Math.max(1, Math.min(availableParallelism(), MAX_THREADS, jobs.length, worthwhile)) - 1;
}

function startPool(workers: number, setup: ParseSetup): Tinypool {
  return new Tinypool({
    filename: new URL('../pipeline/worker.js', import.meta.url).href,
    minThreads: workers,
    maxThreads: workers,
    concurrentTasksPerWorker: JOBS_PER_WORKER,
    workerData: setup,
    resourceLimits: {maxYoungGenerationSizeMb: 96},
  });
}

/**
 * Parses files in this thread and in a pool of workers. No file's failure stops the others. Facts that came from a
 * worker are handed to `take` in their serialized form too.
 */
export async function runJobs(
  jobs: ParseJob[],
  setup: ParseSetup,
  workers: number = workersFor(jobs),
  take: (job: ParseJob, facts: FileFacts, serialized?: Uint8Array) => void,
): Promise<void> {
  // Workers take the largest files and this thread the smallest, so that it is soon free to hand out more.
  const queue = [...jobs].sort((a, b) => a.text.length - b.text.length);
  const drain = async (
    next: () => ParseJob | undefined,
    parse: (job: ParseJob) => Promise<FileFacts | Uint8Array>,
  ): Promise<void> => {
    for (let job; (job = next());) {
      const {id} = dialectOfPath(job.readAs ?? job.path)!;
      const read = await parse(job).catch((error: Error) => skippedFacts(id, `${READER_FAILED} (${error.message})`));
      if (read instanceof Uint8Array) take(job, deserialize(read) as FileFacts, read);
      else take(job, read);
    }
  };
  const pool = workers > 0 && jobs.length > 0 ? startPool(workers, setup) : undefined;
  const elsewhere = Array.from({length: pool ? workers * JOBS_PER_WORKER : 0}, () =>
    drain(
      () => queue.pop(),
      (job) => pool!.run(job) as Promise<Uint8Array>,
    ),
  );
  await drain(
    () => queue.shift(),
    (job) => setImmediate().then(() => runJob(job, setup)),
  );
  await Promise.all(elsewhere);
  void pool?.destroy();
}
