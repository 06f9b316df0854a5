import type {OptionsInput} from '../model/options.js';
import {loadProject, requireGpuCode, type Project} from '../pipeline/project.js';
import {reportProject, showProgress} from '../pipeline/report.js';
import {loadOptions} from '../sources/config.js';

/** Projects that the command has read already, to refuse bad input before Docusaurus starts. */
export const preloaded = new Map<string, Project>();

export async function loadForSite(folder: string, overrides: OptionsInput): Promise<Project> {
  const ready = preloaded.get(folder);
  preloaded.delete(folder);
  if (ready) return ready;
  const project = await loadProject(folder, loadOptions(folder, overrides), {onProgress: showProgress()});
  requireGpuCode(project);
  reportProject(project);
  return project;
}
