import {reportProject} from '../pipeline/report.js';
import {toModel} from '../pipeline/to-model.js';
import {openFolder, toOverrides, type SourceFlags} from './open.js';

export async function run(dir: string, flags: SourceFlags): Promise<void> {
  const project = await openFolder(dir, toOverrides(flags));
  process.stdout.write(`${JSON.stringify(toModel(project))}\n`);
  reportProject(project);
}
