// Builds the package into lib/.
import {execFileSync} from 'node:child_process';
import {createHash} from 'node:crypto';
import {chmodSync, copyFileSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {createRequire} from 'node:module';
import path from 'node:path';
import {bundle} from './bundle.mjs';

const require = createRequire(import.meta.url);
const tsc = (project, ...flags) =>
  execFileSync(process.execPath, [require.resolve('typescript/bin/tsc'), '-p', project, '--noCheck', ...flags], {
    stdio: 'inherit',
  });

rmSync('lib', {recursive: true, force: true});
// This target turns `{...a, b}` into Object.assign. Node 20 gives each spread's result a hidden class of its own, which
// costs a large project a fifth of its time.
tsc('plugin', '--target', 'ES2017');
tsc('plugin/src/theme');
// Styles go beside the compiled components, and so does their TypeScript, for `swizzle --typescript`.
cpSync('plugin/src/theme', 'lib/theme', {recursive: true, filter: (file) => !/\.(tsx?|json)$/.test(file)});
cpSync('plugin/src/theme', 'lib/theme-source', {recursive: true, filter: (file) => !file.endsWith('.json')});
// The root can't say this, because a Docusaurus site's generated files are CommonJS.
writeFileSync('lib/package.json', '{"type": "module"}\n');

// Types for the `@theme/Warpdoc/*` aliases.
const components = readdirSync('plugin/src/theme/Warpdoc', {recursive: true}).filter((file) => /\.tsx?$/.test(file));
const modules = components.map((file) => {
  const name = `Warpdoc/${file.replaceAll(path.sep, '/').replace(/\.tsx?$/, '')}`;
  const from = `'docusaurus-plugin-warpdoc/theme/${name}'`;
  return `declare module '@theme/${name}' {\n  export * from ${from};\n  export {default} from ${from};\n}\n`;
});
writeFileSync('lib/theme.d.ts', modules.join(''));
const entryTypes = 'lib/docusaurus/entry.d.cts';
writeFileSync(entryTypes, `/// <reference path="../theme.d.ts" />\n${readFileSync(entryTypes, 'utf8')}`);

const {modelSchema} = await import('../lib/model/schema.js');
const {configSchema} = await import('../lib/model/options.js');
for (const [name, schema] of Object.entries({model: modelSchema, warpdoc: configSchema}))
  writeFileSync(`lib/${name}.schema.json`, JSON.stringify(schema.toJSONSchema({io: 'input'}), null, 2));

// Users copy this repository's own workflows.
mkdirSync('lib/workflows');
for (const name of ['docs-build.yml', 'docs-publish.yml']) {
  const workflow = readFileSync(`.github/workflows/${name}`, 'utf8');
  writeFileSync(`lib/workflows/${name}`, workflow.replace('SOURCES: src/kernels', 'SOURCES: .'));
}

cpSync('.github/warpdoc', 'lib/workflows/warpdoc', {recursive: true});
cpSync('plugin/templates', 'lib/workflows', {recursive: true});
copyFileSync('.github/warpdoc/versions.mjs', 'lib/workflows/gitlab/versions.mjs');

// A job that installs warpdoc by itself takes the very versions that the tests ran with.
const tested = Object.keys(require('../package.json').peerDependencies).map(
  (name) => `${name}@${require('../package-lock.json').packages[`node_modules/${name}`].version}`,
);
writeFileSync('lib/workflows/tested.json', JSON.stringify(tested));

// The grammars are copied in, so that installing the package builds no native code.
mkdirSync('lib/grammars');
for (const name of ['tree-sitter-cpp', 'tree-sitter-python']) {
  const folder = path.dirname(require.resolve(`${name}/package.json`));
  copyFileSync(path.join(folder, `${name}.wasm`), `lib/grammars/${name}.wasm`);
  copyFileSync(path.join(folder, 'LICENSE'), `lib/grammars/${name}.LICENSE`);
}

const demangler = path.dirname(require.resolve('gecko-profiler-demangle/package.json'));
copyFileSync(path.join(demangler, 'index_bg.wasm'), 'lib/grammars/demangler.wasm');

// The cache is good only for the code that filled it.
const version = createHash('sha1');
for (const file of readdirSync('lib', {recursive: true}).sort()) {
  if (/\.(js|wasm)$/.test(file) && !/^(theme|cli|docusaurus|pages|search|exports|review)\b/.test(file))
    version.update(readFileSync(path.join('lib', file)));
}
writeFileSync('lib/grammars/version', version.digest('hex'));

await bundle();
chmodSync('lib/cli/main.js', 0o755);
