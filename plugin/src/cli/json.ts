import {SCHEMA_VERSION} from '../model/constants.js';
import {toTables} from '../model/to-model.js';
import type {Project} from '../pipeline/project.js';
import {reportProject} from '../pipeline/report.js';
import {openFolder, toOverrides, type SourceFlags} from './open.js';

const ROWS_PER_WRITE = 100;

/** In pieces, so that a large model is never in memory whole. */
function print(project: Project): void {
  const {stdout} = process;
  stdout.write(`{"schemaVersion":${SCHEMA_VERSION}`);
  for (const [name, rows] of Object.entries(toTables(project.reference))) {
    stdout.write(`,"${name}":[`);
    for (let i = 0, piece; (piece = rows(i, i + ROWS_PER_WRITE)).length > 0; i += ROWS_PER_WRITE) {
      const json = Buffer.from(JSON.stringify(piece));
      // A piece loses its brackets, and after the first piece a comma takes the place of the `[`.
      if (i > 0) json.write(',');
      stdout.write(json.subarray(i > 0 ? 0 : 1, -1));
    }
    stdout.write(']');
  }
  stdout.write('}\n');
}

export async function run(dir: string, flags: SourceFlags): Promise<void> {
  const project = await openFolder(dir, toOverrides(flags), true);
  print(project);
  reportProject(project);
}
