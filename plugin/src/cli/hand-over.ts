/** Docusaurus loads a site's plugins from files, so this is how the command's project reaches its own. */
import type {Project} from '../pipeline/project.js';

let waiting: Project | undefined;

export function handOver(project: Project): void {
  waiting = project;
}

/** Gives the project once, so that nothing here keeps its memory. */
export function takeProject(): Project | undefined {
  const project = waiting;
  waiting = undefined;
  return project;
}
