import {serialize} from 'node:v8';
import {workerData} from 'node:worker_threads';
import {runJob, type ParseJob, type ParseSetup} from './parse-job.js';

// Tinypool puts data of its own before the pool's.
const [, setup] = workerData as [unknown, ParseSetup];

/** The facts are sent as the cache stores them, so that the main thread need not serialize them again. */
export default async function work(job: ParseJob): Promise<Uint8Array> {
  return serialize(await runJob(job, setup));
}
