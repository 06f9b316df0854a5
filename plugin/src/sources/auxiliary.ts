/** Which files are no part of the product itself: tests, benchmarks, examples, experiments and other projects' code. */
import ignore from 'ignore';

const FOLDERS = `test tests testing unit_test* unittest* perf perf_test* bench benchmark* profiling baselines
  example examples sample samples demo demos tutorial* educational* docs scripts *_scripts tools
  dev experiments prototype* third_party third-party thirdparty vendor external`.split(/\s+/);
const FILES = `test.* tests.* test_* *_test.* *_tests.* harness.* bench.* bench_* benchmark* *_bench.* *_benchmark.*
  profile_* example.* example_*`.split(/\s+/);

const FRAMEWORK = /gtest|catch2?[./]|doctest|boost\/test/;

/** `patterns` are the option `auxiliary`. They are written as in a `.gitignore`, so `!dev/` takes a folder out again. */
export function auxiliaryBy(
  patterns: string[],
): (file: {path: string; includes: readonly {name: string}[]}) => boolean {
  const rules = ignore({allowRelativePaths: true}).add([...FOLDERS.map((name) => `${name}/`), ...FILES, ...patterns]);
  return ({path, includes}) => {
    const {ignored, unignored} = rules.test(path);
    // `CodecTest.cu` is a test if it uses a test framework, where `DepthTest.cu` may be a stage of a renderer.
    return ignored || (!unignored && /Tests?\.\w+$/.test(path) && includes.some(({name}) => FRAMEWORK.test(name)));
  };
}
