import {existsSync} from 'node:fs';
import path from 'node:path';
import {checkOptions, type OptionsInput} from '../model/options.js';
import {loadProject, requireGpuCode, type Project} from '../pipeline/project.js';
import {showProgress} from '../pipeline/report.js';
import {loadOptions} from '../sources/config.js';

/** The flags of every command that reads sources. */
export interface SourceFlags {
  cache: boolean;
  include?: string[];
  exclude?: string[];
  encoding?: string;
  doxyfile?: string;
  buildLog?: string[];
  profile?: string[];
}

/** A flag's path may start at the current folder, where an option's starts at the documented one. */
const findFile = (name: string): string => (existsSync(name) ? path.resolve(name) : name);

export function toOverrides(
  {cache, include, exclude, encoding, doxyfile, buildLog, profile}: SourceFlags,
  more: OptionsInput = {},
): OptionsInput {
  return checkOptions(
    {
      cache: cache ? undefined : false,
      include,
      exclude,
      encoding,
      doxyfile: doxyfile && findFile(doxyfile),
      buildLogs: buildLog,
      profiles: profile?.map(findFile),
      ...more,
    },
    'the flags',
  );
}

/** Reads a folder that must have GPU code. */
export async function openFolder(dir: string, overrides: OptionsInput, hasPieces?: boolean): Promise<Project> {
  const folder = path.resolve(dir);
  const project = await loadProject(folder, loadOptions(folder, overrides), {hasPieces, ...showProgress()});
  requireGpuCode(project);
  return project;
}
