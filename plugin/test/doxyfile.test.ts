import {describe, expect, test} from 'vitest';
import {plainText} from '../src/model/doc.js';
import {folderOf} from './folder';
import {projectOf, read, warpdoc} from './read';
import {KERNEL} from './samples';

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
