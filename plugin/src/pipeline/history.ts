import type {Options} from '../model/options.js';
import type {Model} from '../model/types.js';
import {diffModels, type Change} from '../review/diff.js';
import {findBase, withRevision} from '../sources/revision.js';
import {isInput} from './inputs.js';
import {loadProject, type Project} from './project.js';
import {showProgress} from './report.js';
import {toModel} from '../model/to-model.js';

/** The folder as a commit has it. */
export function loadRevision(folder: string, commit: string, optionsFor: (copy: string) => Options): Promise<Project> {
  return withRevision(folder, commit, isInput, (copy) =>
    loadProject(copy, optionsFor(copy), {cacheName: `${folder}@git`, forPages: false, onProgress: showProgress()}),
  );
}

/** The project where its branch left `since`. It is read with today's options, so that a changed option changes nothing. */
export function loadBase({folder, options}: Project, since: string): Promise<Project> {
  return loadRevision(folder, findBase(folder, since), () => options);
}

let lastBase: {key: string; model: Model} | undefined;

/** What has changed since the `since` option's revision. A reload under `dev` reuses the base. */
export async function findChanges(project: Project): Promise<Change[] | undefined> {
  const {folder, options} = project;
  if (!options.since) return undefined;
  const key = JSON.stringify([folder, findBase(folder, options.since), options]);
  if (lastBase?.key !== key) lastBase = {key, model: toModel((await loadBase(project, options.since)).reference)};
  return diffModels(lastBase.model, toModel(project.reference));
}
