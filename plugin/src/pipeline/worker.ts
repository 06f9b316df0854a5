import {workerData} from 'node:worker_threads';
import {packFacts} from '../parse/packing.js';
import {runJob, type ParseJob, type ParseSetup} from './parse-job.js';

// Tinypool puts its own data first.
const [, setup] = workerData as [unknown, ParseSetup];

/** Packed facts are what the cache stores, and are quicker to pass between threads than objects. */
export default async function work(job: ParseJob): Promise<string> {
  return packFacts(await runJob(job, setup));
}
