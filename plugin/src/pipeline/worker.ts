import {deserialize} from 'node:v8';
import {packFacts} from '../parse/packing.js';
import {runJob, type ParseJob, type ParseSetup} from './parse-job.js';
import {rehearse} from './rehearsal.js';

export interface WorkerTask {
  job: ParseJob;
  /** The run's setup, serialized in shared memory. A worker may start before there is one, and serves one run. */
  setup: Uint8Array;
}

let known: ParseSetup | undefined;
await rehearse();

/** Packed facts are what the cache stores, and are quicker to pass between threads than objects. */
export default async function work({job, setup}: WorkerTask): Promise<string> {
  return packFacts(await runJob(job, (known ??= deserialize(setup) as ParseSetup)));
}
