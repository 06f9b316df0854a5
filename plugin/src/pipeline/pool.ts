import {availableParallelism} from 'node:os';
import {setImmediate} from 'node:timers/promises';
import {serialize} from 'node:v8';
import {concat, groupBy} from '../model/collections.js';
import {dialectOfPath} from '../parse/dialects/index.js';
import {skippedFacts, type FileFacts} from '../parse/facts.js';
import {unpackFacts} from '../parse/packing.js';
import type {ParseJob, ParseSetup} from './parse-job.js';
import {JOBS_PER_WORKER, takeWorkers} from './threads.js';
import type {WorkerTask} from './worker.js';

/** A thread takes about as long to start and warm up as this much text takes to parse. */
const BYTES_PER_THREAD = 2_000_000;
const MAX_THREADS = 8;

type Parse = (job: ParseJob) => Promise<FileFacts | string>;

function bytesOf(jobs: ParseJob[]): number {
  return jobs.reduce((sum, {text}) => sum + text.length, 0);
}

function workersFor(jobs: ParseJob[]): number {
  const worthwhile = Math.floor(bytesOf(jobs) / BYTES_PER_THREAD);
  return Math.max(1, Math.min(availableParallelism(), MAX_THREADS, jobs.length, worthwhile)) - 1;
}

/**
 * This thread takes `queue` from its start, and workers from its end, where the largest files are. A language with
 * little text comes first, so that one thread loads its parser. Small files are kept for `last`, so that all end together.
 */
function toQueues(jobs: ParseJob[]): {queue: ParseJob[]; last: ParseJob[]} {
  const bySize = [...jobs].sort((a, b) => a.text.length - b.text.length);
  const languages = [...groupBy(bySize, ({path}) => dialectOfPath(path)!.language).values()];
  const main = languages.sort((a, b) => bytesOf(a) - bytesOf(b)).at(-1)!;
  const last = main.splice(0, main.length >> 2);
  return {queue: concat(languages), last};
}

function toSharedMemory(bytes: Uint8Array): Uint8Array {
  const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
  shared.set(bytes);
  return shared;
}

/**
 * Parses files in this thread and in workers. No file's failure stops the others. `take` is given the
 * facts packed too where they came so.
 */
export async function runJobs(
  jobs: ParseJob[],
  setup: ParseSetup,
  workers: number = workersFor(jobs),
  take: (job: ParseJob, facts: FileFacts, packed?: string) => void,
): Promise<void> {
  const threads = takeWorkers(jobs.length > 0 ? workers : 0);
  if (jobs.length === 0) return;
  const {queue, last} = toQueues(jobs);
  const drain = async (next: () => ParseJob | undefined, parse: Parse): Promise<void> => {
    for (let job; (job = next() ?? last.pop());) {
      const {id} = dialectOfPath(job.path)!;
      const read = await parse(job).catch((error: Error) =>
        skippedFacts(id, `the reader failed on it (${error.message})`),
      );
      if (typeof read === 'string') take(job, unpackFacts(read), read);
      else take(job, read);
    }
  };

  const shared = threads.length > 0 ? toSharedMemory(serialize(setup)) : undefined;
  const elsewhere = threads.flatMap((thread) =>
    Array.from({length: JOBS_PER_WORKER}, () =>
      drain(
        () => queue.pop(),
        (job) => thread.run({job, setup: shared!} satisfies WorkerTask) as Promise<string>,
      ),
    ),
  );
  const {runJob} = await import('./parse-job.js');
  await drain(
    () => queue.shift(),
    (job) => setImmediate().then(() => runJob(job, setup)),
  );
  await Promise.all(elsewhere);
  for (const thread of threads) void thread.destroy();
}
