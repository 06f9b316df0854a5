import path from 'node:path';
import {formatDiagnostic, plural} from '../model/diagnostics.js';
import {ReferenceIndex} from '../model/reference-index.js';
import type {Diagnostic} from '../model/types.js';
import {loadBase} from '../pipeline/history.js';
import {say} from '../pipeline/report.js';
import {newFindings, requireKnownRules, runChecks} from '../review/check.js';
import {countedIn, coverageOf, findUncounted} from '../review/coverage.js';
import {git} from '../sources/git.js';
import {openFolder, toOverrides, type SourceFlags} from './open.js';

interface CheckFlags extends SourceFlags {
  format: 'text' | 'json' | 'github';
  rule?: Record<string, 'off' | 'warning' | 'error'>;
  since?: string;
  baseBuildLog?: string[];
  minCoverage?: number;
}

/** A workflow command. Its escapes keep a name or a message from starting another. */
function toAnnotation({severity, file, line, rule, message}: Diagnostic, prefix: string): string {
  const place = file ? `file=${(prefix + file).replace(/[%\r\n:,]/g, encodeURIComponent)},line=${line},` : '';
  return `::${severity} ${place}title=${rule}::${message.replace(/[%\r\n]/g, encodeURIComponent)}`;
}

function toGateError(file: string, line: number, message: string): Diagnostic {
  return {rule: 'min-coverage', severity: 'error', file, line, message};
}

export async function run(dir: string, flags: CheckFlags): Promise<void> {
  requireKnownRules(flags.rule ?? {});
  const project = await openFolder(dir, toOverrides(flags, {since: flags.since}));
  const {since, rules} = project.options;
  requireKnownRules(rules);
  const severities = {...rules, ...flags.rule};
  const index = new ReferenceIndex(project.reference);
  const all = runChecks(index, severities);
  const base = since ? await loadBase(project, since, flags.baseBuildLog) : undefined;
  const diagnostics = base ? newFindings(runChecks(new ReferenceIndex(base.reference), severities), all) : all;

  const coverage = coverageOf(countedIn(index.pagedFiles, index));
  const percent = coverage.total > 0 ? (100 * coverage.documented) / coverage.total : 100;
  const covered = `${Math.floor(percent * 10) / 10}% of kernels and device functions are documented (${coverage.documented} of ${coverage.total})`;
  const uncounted = findUncounted(project.reference);
  if (flags.minCoverage) {
    if (percent < flags.minCoverage)
      diagnostics.push(toGateError('', 1, `${covered}, and ${flags.minCoverage}% must be.`));
    for (const {file, line, message} of uncounted)
      diagnostics.push(
        toGateError(
          file,
          line,
          `Coverage is not known. ${message} To leave it out of the count, list it under "exclude".`,
        ),
      );
  }

  const prefix = flags.format === 'github' ? (git(project.folder, 'rev-parse', '--show-prefix') ?? '') : '';
  const lines =
    flags.format === 'json'
      ? [JSON.stringify({diagnostics, coverage})]
      : diagnostics.map((found) =>
          flags.format === 'github'
            ? toAnnotation(found, prefix)
            : formatDiagnostic({...found, file: found.file && path.join(dir, found.file)}),
        );
  process.stdout.write(lines.map((line) => `${line}\n`).join(''));
  const errors = diagnostics.filter(({severity}) => severity === 'error').length;
  say(
    `warpdoc: ${plural(errors, 'error')}, ${plural(diagnostics.length - errors, 'warning')}${since ? ` since ${since}` : ''}; ${covered}${uncounted.length > 0 ? `, not counting what was not read in ${plural(uncounted.length, 'file')}` : ''}`,
  );
  if (errors > 0) process.exitCode = 1;
}
