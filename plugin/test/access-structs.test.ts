import {describe, expect, test} from 'vitest';
import {fieldsOf, read} from './read';

describe('structs', () => {
  test('a field is split only where its own arrays are used differently', async () => {
    const model = await read(`
      struct Pair { float* a; float* b; };
      struct Params { Pair inputs, mixed; int sizes[2]; };
      __global__ void k(Params p) { p.mixed.a[p.sizes[0]] = p.inputs.a[0] + p.inputs.b[0] + p.mixed.b[0]; }`);
    expect(fieldsOf(model.symbol('k'), 'p')).toEqual({inputs: 'read', 'mixed.a': 'write', 'mixed.b': 'read'});
  });

  test('a field that goes to unknown code is named as not followed', async () => {
    const model = await read(`
      struct Array { float* data; };
      struct Params { Array kept; float* raw; };
      __global__ void k(Params p) { lib::use(p.kept, p.raw); }`);
    expect(model.symbol('k').incomplete.params).toContain('`p.kept` and `p.raw` go to code');
  });

  test('the methods of a captured object touch its views', async () => {
    const model = await read({
      'a.cpp': `#include <Kokkos_Core.hpp>
        struct Table { Kokkos::View<int*> counts; KOKKOS_FUNCTION void add(int i) const { counts(i) += 1; } };
        void fill(Table table) { Kokkos::parallel_for("count", 8, KOKKOS_LAMBDA(int i) { table.add(i); }); }`,
    });
    expect(fieldsOf(model.symbol('count'), 'table')).toEqual({counts: 'read-write'});
  });

  test('a template parameter is a view if it is subscripted as one, and no function is', async () => {
    const model = await read({
      'a.cpp': `#include <Kokkos_Core.hpp>
        template <class Source, class Set, class Op> void run(Source source, Set set, Op op) {
          Kokkos::parallel_for("copy", 8, KOKKOS_LAMBDA(int i) { set.values(i) = source(i, 0) + op(i) + set.graph.rows(i); });
        }`,
    });
    expect(model.accessOf('copy')).toMatchObject({source: 'read', op: undefined});
    expect(fieldsOf(model.symbol('copy'), 'set')).toEqual({values: 'write', graph: 'read'});
  });
});

test('the fields of a struct from outside the project, or with specializations, have their access', async () => {
  const model = await read(`
    template <bool B> struct P { float* out; };
    template <> struct P<true> { float* out; };
    template <bool B> __global__ void k(lib::Info<float> info, P<B> p) { p.out[0] = info.data[0]; }`);
  expect(fieldsOf(model.symbol('k'), 'info')).toEqual({data: 'read'});
  expect(fieldsOf(model.symbol('k'), 'p')).toEqual({out: 'write'});
});

test('a struct’s pointers have access through aliases, bases and callees, unless the struct is lost', async () => {
  const model = await read(`
struct Inputs { const float* x; };
struct Params : Inputs { float* y; float* z; int n; };
template <class P> __device__ void clear(const P* p) { float* row = p->y + 4; row[0] = p->x[0]; }
__global__ void k(Params p) { clear(&p); }
__global__ void lost(Params p) { other::use(p); p.y[0] = 0; }`);
  const fieldsOf = (name) => model.symbol(name).params[0].fields.map((field) => `${field.name} ${field.access}`);
  expect(fieldsOf('k')).toEqual(['x read', 'y write', 'z unused']);
  expect(fieldsOf('lost')).toEqual(['x undefined', 'y undefined', 'z undefined']);
});

test('an array that is written behind another is listed beside it', async () => {
  const {symbol} = await read(`struct Tally { int* counts; }; struct Model { Tally* tally; };
    __global__ void k(Model* model) { model->tally->counts[0] = 1; }`);
  expect(symbol('k').params[0].fields).toEqual([
    {name: 'tally', access: 'read'},
    {name: 'tally.counts', access: 'write'},
  ]);
});

test("a method of a field's unknown class is no array", async () => {
  const {symbol} = await read(`template <class P> __global__ void k(P params, int i) {
    auto tile = params.loader.slice(0).partition(i); tile(i) = 1; }`);
  expect(symbol('k').params[0].fields).toEqual([{name: 'loader'}]);
});
