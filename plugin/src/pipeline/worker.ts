import {workerData} from 'node:worker_threads';
import {runJob, type ParseJob, type ParseSetup} from './parse-job.js';

// Tinypool puts its own data first.
const [, setup] = workerData as [unknown, ParseSetup];

/** JSON is what the cache stores, and is quicker to pass between threads than objects. */
export default async function work(job: ParseJob): Promise<string> {
  return JSON.stringify(await runJob(job, setup));
}
