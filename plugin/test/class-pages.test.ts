import {describe, expect, test} from 'vitest';
import {KERNEL} from './samples';
import {pagesOf} from './site';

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
    expect(relationsOf(special)).toEqual({'Inherited from Base': ['draw'], 'Specialization of': ['Tile']});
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
