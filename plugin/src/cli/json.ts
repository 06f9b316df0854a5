import type {Model} from '../model/types.js';
import {reportProject} from '../pipeline/report.js';
import {toModel} from '../pipeline/to-model.js';
import {openFolder, toOverrides, type SourceFlags} from './open.js';

const ROWS_PER_WRITE = 100;

/** In pieces, since a large model as one string would be copied three times over. */
function print({schemaVersion, ...tables}: Model): void {
  const {stdout} = process;
  stdout.write(`{"schemaVersion":${schemaVersion}`);
  for (const [name, rows] of Object.entries(tables)) {
    stdout.write(`,"${name}":[`);
    for (let i = 0; i < rows.length; i += ROWS_PER_WRITE)
      stdout.write((i > 0 ? ',' : '') + JSON.stringify(rows.slice(i, i + ROWS_PER_WRITE)).slice(1, -1));
    stdout.write(']');
  }
  stdout.write('}\n');
}

export async function run(dir: string, flags: SourceFlags): Promise<void> {
  const project = await openFolder(dir, toOverrides(flags));
  print(toModel(project));
  reportProject(project);
}
