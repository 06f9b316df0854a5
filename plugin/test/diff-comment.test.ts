import remarkParse from 'remark-parse';
import {unified} from 'unified';
import {describe, expect, test} from 'vitest';
import {walkProse} from '../src/model/doc.js';
import {toMarkdown} from '../src/review/diff/summary.js';
import {diff, K} from './diff';

describe('the comment', () => {
  test('puts breaking changes first, and links into the preview', async () => {
    const markdown = toMarkdown(
      await diff({'b.cu': K}, {'a.cu': '__global__ void fresh() {}', 'b.cu': K.replace('float', 'double')}),
      {site: 'https://example.org/pr-1/'},
    );
    expect(markdown.match(/^### \w+/gm)).toEqual(['### Breaking', '### Added']);
    expect(markdown).toContain('[`k`](https://example.org/pr-1/kernels/b-cu#k)');
    expect(markdown).toContain('`float* x` → `double* x`');
  });

  test('keeps names as text', async () => {
    const name = '`@all <img src=x> [a](b) #1.cu';
    const markdown = toMarkdown(
      await diff(
        {[name]: `const char* S = "a";\n${K}`},
        {[name]: `const char* S = "\` @all <b>";\n${K} __global__ void j() {}`},
      ),
    );
    const outside = [];
    walkProse(
      unified().use(remarkParse).parse(markdown).children,
      (node) => node.type !== 'inlineCode' && outside.push(node.type, node.value),
    );
    expect(markdown).toContain('@all');
    expect(outside.join(' ')).not.toMatch(/@all|html|link|#1/);
  });

  test("stays within GitHub's limit, and says what it leaves out", async () => {
    const many = Array.from({length: 1500}, (_, i) => `__global__ void a_kernel_with_a_long_name_${i}() {}`).join('\n');
    const markdown = toMarkdown(await diff(K, `${K}\n${many}`), 'https://example.org/');
    expect(markdown.length).toBeLessThan(65_000);
    expect(markdown).toMatch(/^\*\*1,500 kernels added[^]*And [\d,]+ more changes/);
  });
});
