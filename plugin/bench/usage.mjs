// Loaded into a measured process. On exit it writes what the process used, in all and at each stage's end.
import {subscribe} from 'node:diagnostics_channel';
import {writeFileSync} from 'node:fs';
import {isMainThread} from 'node:worker_threads';

function sample(stage) {
  const {userCPUTime, systemCPUTime, maxRSS} = process.resourceUsage();
  return {stage, wall: performance.now() / 1e3, cpu: (userCPUTime + systemCPUTime) / 1e6, peak: maxRSS / 1e3};
}

if (isMainThread) {
  const samples = [];
  subscribe('warpdoc:stage', (stage) => samples.push(sample(stage)));
  process.on('exit', () => writeFileSync(process.env.USAGE_FILE, JSON.stringify([...samples, sample('output')])));
}
