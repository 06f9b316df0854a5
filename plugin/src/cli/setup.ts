/** What `init` tells the code for each host, and what it gets back. */
import {findInstallCommands} from './package-manager.js';
import {readTestedPackages} from './templates.js';

export interface Repository {
  root: string;
  /** The folder to document, from the root. */
  sources: string;
  /** The path of the kernel index in the site, such as `/kernels`. */
  base: string;
  /** What npm installs warpdoc from. It is empty if warpdoc is among the repository's own packages. */
  source: string;
}

export interface Setup {
  /** The texts to write, by their paths from the root. */
  files: Record<string, string>;
  /** What the user must know or do, one message each. */
  notes: string[];
  /** Lines for the user to add to a file of their own. The last note says where. */
  addition?: string;
}

interface Installation {
  commands: string[];
  /** The folder that then has the `warpdoc` command, as the shell spells it. */
  bin: string;
}

/** How a job installs warpdoc. A copy that is not the repository's own goes to `prefix`, from the variable WARPDOC. */
export function planInstallation({root, source}: Repository, prefix: string): Installation {
  if (!source) return {commands: findInstallCommands(root), bin: '$PWD/node_modules/.bin'};
  return {
    commands: [`npm install --prefix "${prefix}" "$WARPDOC" ${readTestedPackages().join(' ')}`],
    bin: `${prefix}/node_modules/.bin`,
  };
}
