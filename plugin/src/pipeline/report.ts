import {formatDiagnostic, plural, toInertLine} from '../model/diagnostics.js';
import {classesWithNoPage} from '../model/reference.js';
import type {JobControls} from './make-reference.js';
import type {Project} from './project.js';

const MAX_SHOWN = 15;
const PROGRESS_INTERVAL_MS = 2000;

/** Standard output is kept for results. */
export function say(line: string): void {
  process.stderr.write(`${toInertLine(line)}\n`);
}

/** Says how far parsing is, but only once it has taken a while. */
export function showProgress(): Pick<JobControls, 'onProgress' | 'onLinking'> {
  let last = performance.now();
  return {
    onProgress(done, total) {
      if (performance.now() - last < PROGRESS_INTERVAL_MS) return;
      last = performance.now();
      say(`warpdoc: read ${done} of ${plural(total, 'file')}`);
    },
    onLinking: () => say('warpdoc: following calls and launches'),
  };
}

export function summarize({reference: {files, symbols, launches, diagnostics}}: Project): string {
  const kernels = symbols.filter(({kernel}) => kernel);
  return [
    plural(files.filter(({url}) => url).length, 'file'),
    plural(kernels.length, 'kernel'),
    plural(launches.length, 'launch', 'launches'),
    plural(diagnostics.length, 'warning'),
  ].join(', ');
}

export function reportDiagnostics({reference, notes}: Project): void {
  const {diagnostics} = reference;
  const {length} = classesWithNoPage(reference);
  for (const note of notes) say(`warpdoc: ${note}`);
  if (length > 0)
    say(
      `warpdoc: No page for ${plural(length, 'documented class', 'documented classes')} that GPU code does not use. To include every file, set "pages": "all" in warpdoc.json.`,
    );
  for (const diagnostic of diagnostics.slice(0, MAX_SHOWN)) say(formatDiagnostic(diagnostic));
  if (diagnostics.length > MAX_SHOWN)
    say(`... and ${diagnostics.length - MAX_SHOWN} more. "warpdoc check" lists them all.`);
}

export function reportProject(project: Project): void {
  reportDiagnostics(project);
  say(`warpdoc: ${project.options.title ? `${project.options.title}: ` : ''}${summarize(project)}`);
}
