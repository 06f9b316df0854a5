import {spawnSync} from 'node:child_process';

/** Skips a test unless this command works, and says so where a reader of the log will see it. */
export function skipWithout({skip, task}, tool, [command, ...args], options = {}) {
  if (spawnSync(command, args, options).status === 0) return;
  // In this form, GitHub Actions also shows it on the run's page.
  process.stderr.write(`\n::warning::NOT TESTED, because ${tool} is missing: ${task.name}\n`);
  skip();
}
