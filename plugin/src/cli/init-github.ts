/** What `init` sets up for a repository on GitHub. */
import {UsageError} from '../model/diagnostics.js';
import {git} from '../sources/git.js';
import {findRivals, readPagesBranch, type Rival} from './rivals.js';
import {planInstallation, type Repository, type Setup} from './setup.js';
import {fillTemplate, readScripts} from './templates.js';

/** The site's folder where the root of Pages is taken. */
const FOLDER = 'warpdoc';

/** A value in a workflow. GitHub would evaluate `${{` in it, whatever its quotes. */
function toScalar(text: string): string {
  if (text.includes('${{')) throw new UsageError(`A workflow cannot hold "${text}", because of the "\${{" in it.`);
  return JSON.stringify(text);
}

/** The site's folder on the gh-pages branch, and the reason for it. It is the root unless that is taken. */
function chooseFolder({root, base}: Repository, rivals: Rival[]): [folder: string, reason?: string] {
  const branch = readPagesBranch(root);
  // Names at the branch's root that mean a site is there.
  const needed = /^(index\.\w+|readme\.\w+|404\.html|assets|docs|_config\.yml)$/i;
  const rival = rivals.find(({takesRoot, cure}) => takesRoot || cure(FOLDER));
  const reason = rival
    ? `${rival.file} publishes to its root`
    : !branch
      ? 'this clone does not fetch that branch, so its root may be taken'
      : !branch.isOurs && branch.names.some((name) => needed.test(name) || name === base.split('/')[1])
        ? 'another site is at its root'
        : undefined;
  return reason ? [FOLDER, reason] : [''];
}

/** The changes to a template that make it install warpdoc and find the sources. `indent` is that of its script. */
function toChanges(repository: Repository, indent: number): Record<string, string> {
  const {commands, bin} = planInstallation(repository, '$RUNNER_TEMP/warpdoc');
  return {
    'SOURCES: .': `SOURCES: ${toScalar(repository.sources)}`,
    "WARPDOC: ''": `WARPDOC: ${toScalar(repository.source)}`,
    'npm ci': commands.join(`\n${' '.repeat(indent)}`),
    '$PWD/node_modules/.bin': bin,
  };
}

/** Pages serves one deployment, so a workflow that already deploys it has to build this site too. */
function joinWorkflow(repository: Repository, rival: Rival): Setup {
  const out = `${(rival.uploads ?? 'YOUR-SITE').replace(/\/$/, '')}/${FOLDER}`;
  const place = rival.uploads
    ? `before the step "${rival.name}"`
    : 'before the site is uploaded, with its folder in the place of YOUR-SITE';
  return {
    files: {},
    notes: [
      `${rival.file} already deploys GitHub Pages, which serves only one deployment, so no workflow was written. That leaves out previews and versions.`,
      `to publish the reference in the folder ${FOLDER}/ of that site, add these steps ${place}. Their job needs the permission "pages: read" or "pages: write".`,
    ],
    addition: fillTemplate('github-steps.yml', {...toChanges(repository, 4), 'OUT: .': `OUT: ${JSON.stringify(out)}`}),
  };
}

export function setUpGitHub(repository: Repository): Setup {
  const {root} = repository;
  const rivals = findRivals(root);
  const deployer = rivals.find(({uploads}) => uploads) ?? rivals.find(({bypass}) => bypass === 'workflow');
  if (deployer) return joinWorkflow(repository, deployer);

  const branch = git(root, 'symbolic-ref', '--short', 'refs/remotes/origin/HEAD')?.replace('origin/', '') ?? 'main';
  const [folder, reason] = chooseFolder(repository, rivals);
  const changes = {
    ...toChanges(repository, 10),
    ...(folder && {"SITE_FOLDER: ''": `SITE_FOLDER: ${folder}`}),
    ...(!/^(main|master)$/.test(branch) && {'[main, master]': `[${toScalar(branch)}]`}),
  };
  const committed = rivals.find(({bypass}) => bypass === 'commit');
  return {
    files: {
      '.github/workflows/docs-build.yml': fillTemplate('docs-build.yml', changes),
      '.github/workflows/docs-publish.yml': fillTemplate('docs-publish.yml', changes),
      ...readScripts('warpdoc', '.github/warpdoc'),
    },
    notes: [
      committed
        ? `warning: going by ${committed.file}, GitHub Pages may already serve a site from ${committed.name}. If so, serving the gh-pages branch would take that site down: run "warpdoc build" into a folder of that site instead.`
        : 'after the first run, have GitHub Pages serve the gh-pages branch.',
      ...(folder
        ? [
            `the site goes into the folder ${folder}/ of gh-pages, because ${reason}. To move it, set SITE_FOLDER in both workflows.`,
          ]
        : []),
      ...rivals
        .filter(({cure}) => cure(folder))
        .map(
          ({file, name, cure}) =>
            `warning: "${name}" in ${file} would erase this site each time it runs. ${cure(folder)}`,
        ),
    ],
  };
}
