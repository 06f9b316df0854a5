import {inflateSync} from 'node:zlib';
import {describe, expect, test} from 'vitest';
import {toExportContext} from '../src/docusaurus/exports.js';
import {EXPORTS} from '../src/exports/index.js';
import {plainText} from '../src/model/doc.js';
import {ReferenceIndex} from '../src/model/reference-index.js';
import {folderOf} from './folder';
import {projectOf, read, warpdoc} from './read';
import {siteOf} from './site';

const KERNEL = '__global__ void k() {}\n';
const pagesOf = async (files, options) => (await siteOf(await projectOf(files, options))).pages;
const relationsOf = ({relations}) =>
  Object.fromEntries(relations.map(([label, {links}]) => [label, links.map(({text}) => text)]));

describe('classes', () => {
  const CLASSES = `${KERNEL}namespace n {
struct Base { void draw(); void hide(); };
template <int N> struct Tile {};
/// Four wide.
template <> struct Tile<4> : Base {
  /// @name Access
  int get();
  //
  // Drawing
  //

  void hide();
};
/// @relates Base
void print(Base);
}`;

  test('have their sections, bases, inherited members and specializations', async () => {
    const [base, general, special] = (await pagesOf(CLASSES)).get('/kernels/a-cu').other;
    expect(relationsOf(base)).toEqual({'Derived classes': ['Tile<4>'], Related: ['print']});
    expect([general.doc, relationsOf(general)]).toEqual([undefined, {Specializations: ['Tile<4>']}]);
    expect(relationsOf(special)).toEqual({
      Bases: ['Base'],
      'Inherited from Base': ['draw'],
      'Specialization of': ['Tile'],
    });
    expect(special.members.map(({section}) => section)).toEqual(['Access', 'Drawing']);
  });

  test('are listed by namespace', async () => {
    const pages = await pagesOf(CLASSES);
    expect(pages.get('/kernels/class--index').namespaces).toMatchObject([{text: 'n', classes: 2, functions: 1}]);
    expect(pages.get('/kernels/class--index/n').classes).toMatchObject([
      {text: 'Base'},
      {summary: '', specializations: {links: [{text: '<4>'}]}},
    ]);
  });
});

describe('a Doxyfile', () => {
  const FILES = {
    'doc/Doxyfile': `PROJECT_NAME = "Tide lib"\nINPUT = ../src \\\n ../README.md\nRECURSIVE = YES\nEXCLUDE_PATTERNS = */old/*
PREDEFINED = ENTRY=__global__ __device__= HELPER=\nALIASES += "risk=@xrefitem risks \\"Risk\\" \\"All risks\\""
EXTENSION_MAPPING = kern=C++\nUSE_MDFILE_AS_MAINPAGE = ../README.md\nEXTRACT_ALL = YES\nEXAMPLE_PATH = ../examples\nCITE_BIB_FILES = refs.bib`,
    'doc/refs.bib': '@article{Lee20, author = {A. Lee}, title = {Tides}, year = 2020}',
    'README.md': '# Tides\nSee @subpage tuning, and [the rule](@ref rule).',
    'examples/use.cpp': 'rise<<<1, 1>>>();',
    'src/a.kern':
      '#define HELPER __device__\nHELPER void ebb() {}\n/** As @cite lee20.\n @include use.cpp\n @risk Floods.\n @ingroup waves */\nENTRY void rise() {}',
    'src/old/b.cu': KERNEL,
    'src/topics.dox':
      '/** @page tuning Tuning\n @section rule The rule\n Text.\n @defgroup waves Waves\n See @ref rule. */',
    'test/c.cu': KERNEL,
  };

  test('gives the inputs, macros and extensions, and never erases a qualifier', async () => {
    const model = await read(FILES, {doxyfile: 'doc/Doxyfile'});
    expect(model.symbols.flatMap(({name, role}) => (role ? `${name} ${role}` : []))).toEqual([
      'ebb device',
      'rise kernel',
    ]);
    expect(model.symbol('rise').doc.text).toContain('rise<<<1, 1>>>');
    expect(model.diagnostics).toEqual([]);
  });

  test.each([
    ['', ['top']],
    ['RECURSIVE = 1', ['near', 'deep', 'top']],
    ['INPUT = top.cu, old\nRECURSIVE = TRUE', ['near', 'deep', 'top']],
    ['RECURSIVE = YES\nEXCLUDE_PATTERNS = */old/*.cu', ['top']],
    ['RECURSIVE = YES\nEXCLUDE_PATTERNS = */o?d/s*', ['near', 'top']],
    ['RECURSIVE = YES\nEXCLUDE_PATTERNS = slow, t*.cu', ['near']],
    ['@INCLUDE_PATH = settings\n@INCLUDE = a.cfg', ['near']],
  ])('chooses the files that Doxygen does: %j', async (settings, names) => {
    const files = {
      Doxyfile: `PROJECT_NAME = Tide\n${settings}`,
      'settings/a.cfg': '@INCLUDE = settings/b.cfg',
      'settings/b.cfg': 'INPUT = old',
      'top.cu': '__global__ void top() {}',
      'old/near.cu': '__global__ void near() {}',
      'old/slow/deep.cu': '__global__ void deep() {}',
    };
    expect((await read(files, {doxyfile: 'Doxyfile'})).names).toEqual(names);
  });

  test('gives the main page, topics, lists and a bibliography', async () => {
    const {topics} = (await projectOf(FILES, {doxyfile: 'doc/Doxyfile'})).reference;
    expect(
      topics.map(({title, body, members, subtopics}) => [title, plainText(body), members.length, subtopics.length]),
    ).toEqual([
      ['Tides', 'See Tuning, and the rule.', 0, 1],
      ['Tuning', 'The rule\n\nText.', 0, 0],
      ['Waves', 'See The rule.', 1, 0],
      ['All risks', '', 1, 0],
      ['Bibliography', '[Lee20] A. Lee. Tides. 2020.', 0, 0],
    ]);
    expect(JSON.stringify(topics[0].body)).toContain('/kernels/groups/tuning#doc--rule');
  });

  test('is only hinted at without the option, and its ignored settings are named with it', () => {
    const folder = folderOf(FILES);
    expect(warpdoc('json', folder).stderr).toContain('Found doc/Doxyfile');
    expect(warpdoc('json', folder, '--doxyfile', 'doc/Doxyfile').stderr).toContain('ignored: EXTRACT_ALL.');
    expect(warpdoc('json', folder, '--doxyfile', 'gone')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Cannot read the Doxyfile'),
    });
  });
});

describe('exports', () => {
  const exportsOf = async (files) => {
    const {reference, folder} = await projectOf(files);
    const context = toExportContext(new ReferenceIndex(reference), 'Lib', folder, {url: 'https://a.org', baseUrl: '/'});
    return Object.fromEntries(EXPORTS.flatMap((make) => make(context)));
  };
  const LIBRARY = {
    'a.cu':
      'namespace n { struct Grid {};\n/// Fills <b>all</b> of vector<int>.\n__global__ void fill(int* p) { p[0] = 1; } }',
    'pkg/__init__.py': '',
    'pkg/ops.py': 'import triton\n@triton.jit\ndef add(): pass',
  };

  test('name each symbol as Sphinx does, and copy a page as Markdown', async () => {
    const files = await exportsOf(LIBRARY);
    const lines = inflateSync(files['objects.inv'].subarray(files['objects.inv'].indexOf('zlib.\n') + 6)).toString();
    expect(lines).toContain('n::fill cpp:function 1 a-cu/index.html#n-fill -');
    expect(lines).toContain('pkg.ops.add py:function 1 pkg/ops-py/index.html#add -');
    expect(files['llms.txt']).toContain('[a.cu](https://a.org/kernels/a-cu.md)');
    expect(files['a-cu.md']).toContain('Fills **all** of vector\\<int>.\n\n- Writes: `p`');
  });

  test('have the names that users write in Python', async () => {
    const {'objects.inv': bytes} = await exportsOf({
      ...LIBRARY,
      'ops.cu': `__global__ void k() {}\nvoid tile() { k<<<1, 1>>>(); }
        TORCH_LIBRARY(photo, m) { m.def("tile() -> ()"); m.impl("tile", &tile); }`,
      'pkg/__init__.py': 'from .api import Blur as Smooth, dim',
      'pkg/api.py': `import torch\nfrom .ops import add\nclass Blur:\n    def run(self): add[(1,)]()
@torch.library.custom_op("photo::dim")\ndef dim(): add[(1,)]()`,
    });
    const names = inflateSync(bytes.subarray(bytes.indexOf('zlib.\n') + 6))
      .toString()
      .match(/^\S+/gm);
    expect(names).toEqual(
      expect.arrayContaining([
        'pkg.api.dim',
        'pkg.dim',
        'torch.ops.photo.dim',
        'torch.ops.photo.tile',
        'pkg.Smooth.run',
      ]),
    );
  });

  test('have enumerators and const overloads for Doxygen', async () => {
    const {'warpdoc.tag': tags} = await exportsOf({
      'a.cu':
        'namespace n { enum class Mode {Fast}; struct Grid { __device__ int at() {} __device__ int at() const {} }; }',
    });
    expect(tags).toMatch(/<name>n<\/name>.*<member kind="enumvalue">.*?<name>Fast<\/name>/);
    expect(tags.match(/(?<=<arglist>)\(.*?(?=<)/g)).toEqual(['()', '() const']);
  });

  test.each(['objects.inv', 'warpdoc.tag'])("another project's %s turns its names into links", async (name) => {
    const files = {
      [name]: (await exportsOf(LIBRARY))[name],
      'b.cu': '/// After `n::fill`.\n__global__ void k(n::Grid grid) {}',
    };
    const [entry] = (await pagesOf(files, {inventories: {[name]: 'https://a.org/kernels'}})).get(
      '/kernels/b-cu',
    ).kernels;
    expect(entry.signature).toContainEqual(['n::Grid', 'https://a.org/kernels/a-cu/index.html#n-grid']);
    expect(JSON.stringify(entry.doc)).toContain('https://a.org/kernels/a-cu/index.html#n-fill');
    await expect(projectOf(files, {inventories: {'b.cu': 'https://a.org'}})).rejects.toThrow('neither an objects.inv');
  });
});

test("a Markdown page is found by its path, and takes no symbol's name", async () => {
  const {topics} = (
    await projectOf({
      'k.cu': '__global__ void a() {}',
      'a.md': '# One {#one}\nSee [the other](b.md) and @ref a.',
      'b.md': '# Two {#two}\nText.',
    })
  ).reference;
  expect(topics[0].body[0].children.flatMap(({url}) => url ?? [])).toEqual(['/kernels/groups/two', '/kernels/k-cu#a']);
});

test("a copied library's main page does not replace the README", async () => {
  const files = {'README.md': '# Tides', 'a.cu': '__global__ void k() {}'};
  const topicsWith = async (header) => (await projectOf({...files, 'util/tree.hpp': header})).reference.topics.length;
  const comment = '/** @mainpage Trees\n * Builds trees. */\n';
  expect([await topicsWith(`${comment}int build();`), await topicsWith(comment)]).toEqual([0, 1]);
});
