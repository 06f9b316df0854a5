// Joins the code that Node runs, with its libraries, into a few files. Module by module it takes half a second to load.
import {readdirSync, readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {build} from 'rolldown';

/** Each keeps its place. The shared chunks lie as deep, so that paths from `import.meta.url` still hold. */
const ENTRIES = [
  'cli/main',
  'cli/hand-over',
  'pipeline/worker',
  'pipeline/reference-worker',
  'docusaurus/plugin',
  'docusaurus/remark',
];
/** These find files beside themselves, or are the site's own. */
const EXTERNAL = [/^@docusaurus\//, 'prism-react-renderer', 'tinypool', 'web-tree-sitter'];

function noticeOf(folder) {
  const {name, version, license} = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^licen[sc]e/i.test(file))
    .map((file) => readFileSync(path.join(folder, file), 'utf8'));
  return [`## ${name} ${version} (${license})`, ...texts].join('\n\n');
}

export async function bundle() {
  const {output} = await build({
    input: Object.fromEntries(ENTRIES.map((name) => [name, `lib/${name}.js`])),
    platform: 'node',
    external: EXTERNAL,
    output: {dir: 'lib', chunkFileNames: 'chunks/[name]-[hash].js', topLevelVar: true, comments: false},
  });
  // Without @docusaurus/faster, a site puts a plugin's .js files through Babel's loose mode, in which `[...set]` is
  // `[set]`. It leaves .mjs files alone.
  const client = await build({
    input: {index: 'lib/pages/client.js'},
    platform: 'browser',
    output: {dir: 'lib/client', entryFileNames: '[name].mjs', chunkFileNames: '[name].mjs', comments: false},
  });
  const folders = [...output, ...client.output]
    .flatMap(({moduleIds}) => moduleIds)
    .flatMap((id) => /.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []);
  const notices = [...new Set(folders)].sort().map(noticeOf);
  writeFileSync('lib/chunks/LICENSES.md', ['# The libraries in these files and in ../client', ...notices].join('\n\n'));
}
