/** The sources that each frozen version of the site's docs was written for. */
import {existsSync, statSync} from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import {UsageError} from '../model/diagnostics.js';
import {basePathOf, checkOptions, type Options, type OptionsInput} from '../model/options.js';
import {isGpuFunction} from '../model/reference.js';
import {loadRevision} from '../pipeline/history.js';
import {loadProject, type Project} from '../pipeline/project.js';
import {say} from '../pipeline/report.js';
import {loadOptions} from '../sources/config.js';
import {findSourceUrl, git} from '../sources/git.js';
import {findCommit} from '../sources/revision.js';

/** For each version: a folder from the site's, a git revision, or `false` for no sources. */
export type VersionSources = Record<string, string | false>;

const schema = z.object({versions: z.record(z.string(), z.union([z.string().min(1), z.literal(false)]))});

interface OldProject {
  project: Project;
  sourceUrl?: string;
}

export class Versions {
  private readonly loaded = new Map<string, Promise<OldProject | undefined>>();

  constructor(
    private readonly siteDir: string,
    private readonly folder: string,
    private readonly overrides: OptionsInput,
    private readonly sources: VersionSources,
    origin: string,
  ) {
    checkOptions({versions: sources}, origin, schema);
  }

  isGiven(version: string): boolean {
    return Object.hasOwn(this.sources, version);
  }

  /** Undefined if the version has no sources. It is read once, since it does not change. */
  load(version: string, today: Options): Promise<OldProject | undefined> {
    const routeBasePath = `${basePathOf(today)}/version-${version.replace(/[^\w.-]/g, '-')}`;
    if (!this.loaded.has(routeBasePath)) this.loaded.set(routeBasePath, this.read(version, routeBasePath));
    return this.loaded.get(routeBasePath)!;
  }

  /** The version `1.0` goes with the tag `1.0`, `v1.0`, `1.0.0` or `v1.0.0`. */
  private findTag(version: string): string | undefined {
    return [version, `v${version}`, `${version}.0`, `v${version}.0`]
      .map((tag) => `refs/tags/${tag}`)
      .find((tag) => git(this.folder, 'rev-parse', '--verify', '--quiet', tag));
  }

  private async read(version: string, routeBasePath: string): Promise<OldProject | undefined> {
    const source = this.isGiven(version) ? this.sources[version] : this.findTag(version);
    if (source === undefined)
      say(
        `warpdoc: warning: no git tag is called ${version} or v${version}, so the docs of that version show no code. Fetch the tag, or set the option "versions".`,
      );
    if (!source) return undefined;
    // Logs, profiles and comparisons are of today's code.
    const optionsFor = (folder: string, home?: string): Options => ({
      ...loadOptions(folder, {...this.overrides, routeBasePath}, home),
      buildLogs: [],
      profiles: [],
      inventories: {},
      since: undefined,
    });
    const folder = path.resolve(this.siteDir, source);
    const commit = existsSync(folder) && statSync(folder).isDirectory() ? undefined : findCommit(this.folder, source);
    const project = commit
      ? await loadRevision(this.folder, commit, (copy) => optionsFor(copy, this.folder))
      : await loadProject(folder, optionsFor(folder));
    if (project.reference.symbols.some(isGpuFunction))
      return {
        project,
        sourceUrl: commit && project.options.sourceUrl !== false ? findSourceUrl(this.folder, commit) : undefined,
      };
    const problem = `Found no GPU code in ${source}, which is for version ${version} of the docs.`;
    if (this.isGiven(version)) throw new UsageError(problem);
    say(`warpdoc: warning: ${problem}`);
    return undefined;
  }
}
