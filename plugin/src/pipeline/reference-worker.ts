import {serialize} from 'node:v8';
import {parentPort, workerData} from 'node:worker_threads';
import {UsageError} from '../model/diagnostics.js';
import {makeReference, type ReferenceJob} from './make-reference.js';
import type {ThreadMessage} from './reference-thread.js';
import {afterEachStage} from './stages.js';

const send = (message: ThreadMessage, transferred?: ArrayBuffer[]): void =>
  parentPort!.postMessage(message, transferred);

afterEachStage((stage) => send({kind: 'stage', stage}));
try {
  const onProgress = (done: number, total: number): void => send({kind: 'progress', done, total});
  const serialized = serialize(await makeReference(workerData as ReferenceJob, {onProgress}));
  send({kind: 'reference', serialized}, [serialized.buffer as ArrayBuffer]);
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  send({kind: 'refusal', message: error.message});
}
