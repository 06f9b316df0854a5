import {createRequire} from 'node:module';
import {Command, InvalidArgumentError, Option} from 'commander';
import {toInertLine} from '../model/diagnostics.js';
import {tuneEngine} from './engine.js';

const {version} = createRequire(import.meta.url)('../../package.json') as {version: string};

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function numberUpTo(highest: number): (value: string) => number {
  return (value) => {
    if (!/^\d+(\.\d+)?$/.test(value) || Number(value) > highest)
      throw new InvalidArgumentError(`Give a number from 0 to ${highest}.`);
    return Number(value);
  };
}

function collectRule(value: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, severity] = /^([\w-]+)=(off|warning|error)$/.exec(value) ?? [];
  if (!name) throw new InvalidArgumentError('Write NAME=off, NAME=warning or NAME=error.');
  return {...earlier, [name]: severity!};
}

function collectGiven(value: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, given] = /^(.*[^=!<>])=(?!=)(.*)$/.exec(value) ?? [];
  if (!name) throw new InvalidArgumentError('Write NAME=VALUE.');
  return {...earlier, [name]: given!};
}

function formatOption(...formats: string[]): Option {
  return new Option('--format <name>', 'how to print it').choices(formats).default(formats[0]);
}

/** A command's code is loaded only when it runs. */
function lazily<A extends unknown[]>(
  load: () => Promise<{run: (...args: A) => Promise<void>}>,
): (...args: A) => Promise<void> {
  return async (...args) => {
    const {run} = await load();
    tuneEngine();
    await run(...args);
  };
}

export function createCommands(): Command {
  const program = new Command('warpdoc')
    .description('Makes a cross-linked reference site from GPU kernel sources.')
    .version(version)
    .exitOverride();
  program.configureOutput({
    outputError: (message, write) => write(`warpdoc: ${toInertLine(message.replace(/^error: /, '').trimEnd())}\n`),
  });
  const withSourceFlags = (command: Command): Command =>
    command
      .option('--include <glob>', 'read only these files; may be repeated', collect)
      .option('--exclude <glob>', 'leave out these files; may be repeated', collect)
      .option('--encoding <name>', 'the encoding of files with no byte order mark')
      .option('--doxyfile <file>', 'take inputs, macros, aliases and the main page from this Doxyfile')
      .option('--build-log <glob>', 'read registers and spills from these compiler logs; may be repeated', collect)
      .option('--profile <glob>', 'read where the GPU time goes from these profiles; may be repeated', collect)
      .option('--no-cache', 'neither read nor write the cache of parsed files');
  const forFolder = (name: string, description: string): Command =>
    withSourceFlags(program.command(name).description(description).argument('[dir]', 'the folder to document', '.'));

  forFolder('dev', 'serve the site on localhost, with live reload')
    .option('--port <number>', 'the port; by default 3000, or the next free one', numberUpTo(65535))
    .action(lazily(() => import('./dev.js')));
  forFolder('build', 'write the site to a folder')
    .requiredOption('--out <folder>', 'where to write it')
    .option('--base-url <path>', 'the path that it is served under', '/')
    .option('--url <address>', 'the address that it is served from, before any --base-url', 'http://localhost')
    .option('--title <text>', 'the name of the site')
    .option('--since <revision>', 'add a page of what changed since this git revision')
    .option('--pull-request <address>', 'mark the site as a preview of this pull request')
    .option('--versions <path>', 'add a switcher for the versions that are listed at this path of the host')
    .action(lazily(() => import('./build.js')));
  forFolder('json', 'print the model').action(lazily(() => import('./json.js')));
  withSourceFlags(
    program
      .command('explain')
      .description('say what a function runs and needs, or what a kernel does and how it is reached')
      .argument('<name>', 'a function or a kernel, as name or path#name')
      .argument('[dir]', 'the folder to document', '.'),
  )
    .option(
      '--given <name=value>',
      'a value for a parameter, or for a term that a condition tests; may be repeated',
      collectGiven,
    )
    .addOption(formatOption('text', 'json'))
    .action(lazily(() => import('./explain.js')));

  forFolder('mcp', 'serve search and explain to a coding agent, over standard input and output').action(
    lazily(() => import('./mcp.js')),
  );

  forFolder('check', 'report faults in the documentation')
    .addOption(formatOption('text', 'json', 'github'))
    .option('--rule <name=severity>', 'set a rule to off, warning or error; may be repeated', collectRule)
    .option('--since <revision>', 'report only what is new since this git revision')
    .option('--base-build-log <glob>', 'the build logs of that revision; may be repeated', collect)
    .option('--min-coverage <percent>', 'fail if less than this is documented', numberUpTo(100))
    .action(lazily(() => import('./check.js')));
  withSourceFlags(
    program
      .command('diff')
      .description('compare two folders, saved models or git revisions')
      .argument('<old>')
      .argument('<new>'),
  )
    .addOption(formatOption('markdown', 'json'))
    .option('--dir <folder>', 'the folder of the repository that revisions are read from')
    .option('--url <address>', 'a site of the new version, for names to link into')
    .action(lazily(() => import('./diff.js')));
  forFolder('stubs', 'print a patch that adds comment skeletons to undocumented kernels')
    .option('--write', 'change the files instead')
    .action(lazily(() => import('./stubs.js')));
  program
    .command('init')
    .description('write the GitHub workflows or the GitLab pipeline that publish the site and preview changes')
    .argument('[dir]', 'the folder to document', '.')
    .option('--package <spec>', 'what the workflow installs warpdoc from; by default a copy that is put beside it')
    .addOption(
      new Option('--host <name>', 'where the repository is; by default its origin tells').choices(['github', 'gitlab']),
    )
    .action(lazily(() => import('./init.js')));
  return program;
}
