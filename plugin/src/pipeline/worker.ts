import {workerData} from 'node:worker_threads';
import {runJob, type ParseJob, type ParseSetup} from './parse-job.js';

// Tinypool puts its own data first.
const [, setup] = workerData as [unknown, ParseSetup];

export default function work(job: ParseJob): Promise<string> {
  return runJob(job, setup);
}
