/** A shader's macros decide what its headers hold, so each shader's files are also read as that shader alone sees them. */
import type {IncludeGraph} from '../languages/cpp/includes/graph.js';
import type {Directives} from '../languages/cpp/preprocess/scan.js';
import {translatorOf} from '../languages/cpp/preprocess/translation.js';
import {dialectOfPath} from '../libraries/index.js';
import type {Options} from '../model/options.js';
import {digest} from '../sources/cache.js';
import type {ParseJob} from './parse-job.js';

export interface ProgramFile {
  path: string;
  /** Shaders that see a file alike share one job. */
  job: ParseJob;
}

/** By the shader's path. One that stands alone and settles no `#if` needs no second reading. */
export function planShaderPrograms(
  jobs: ParseJob[],
  scans: Directives[],
  graph: IncludeGraph,
  {macros}: Options,
): Map<string, ProgramFile[]> {
  const isShading = ({path, readAs = path}: ParseJob): unknown => dialectOfPath(readAs)?.isShading;
  const included = new Set(jobs.flatMap((job, file) => (isShading(job) ? graph.targets[file]! : [])));
  const roots = new Set(jobs.flatMap((job, file) => (isShading(job) && !included.has(file) ? file : [])));
  const translate = translatorOf(
    {
      textOf: (file) => jobs[file]!.text,
      targetOf: (file, include) => graph.targets[file]![scans[file]!.includes.findIndex(({name}) => name === include)],
    },
    Object.entries(macros).map(([head, body]) => `${head} ${body}`),
    [...roots],
  );
  const shared = new Map<string, ParseJob>();
  const readings = new Map<string, number>();
  const programs = new Map<string, ProgramFile[]>();
  jobs.forEach((shader, root) => {
    const files = roots.has(root) ? translate(root) : [];
    if (files.length < 2 && (files[0] ?? shader).text === shader.text) return;
    const own = files.map(({file, text, defines}) => {
      const {path} = jobs[file]!;
      const key = digest(path, text, JSON.stringify(defines));
      if (!shared.has(key)) {
        readings.set(path, (readings.get(path) ?? 0) + 1);
        // No file has such a path, so the job has its own slot in the cache.
        const slot = `${path}/${readings.get(path)}`;
        shared.set(key, {path: slot, readAs: shader.readAs ?? shader.path, text, defines, visible: [], operators: []});
      }
      return {path, job: shared.get(key)!};
    });
    programs.set(shader.path, own);
  });
  return programs;
}
