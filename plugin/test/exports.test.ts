import {inflateSync} from 'node:zlib';
import {describe, expect, test} from 'vitest';
import {toExportContext} from '../src/docusaurus/exports.js';
import {EXPORTS} from '../src/exports/index.js';
import {ReferenceIndex} from '../src/model/reference-index.js';
import {projectOf} from './read';
import {pagesOf} from './site';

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
