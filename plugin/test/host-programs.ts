// Random host programs whose kernels only print. `pick(n)` is the program's input: any number below n.
import fc from 'fast-check';

const PLAIN = ['k0', 'k1', 'k2', 'k3', 'k4', 'k5'];
const VARIABLES = ['a', 'b', 'c'];
const slot = fc.constantFrom('0', '1', '2', 'pick(3)');
const small = fc.constantFrom(0, 1, 2);
const format = (write, ...parts) => fc.tuple(...parts).map((values) => write(...values));

const kernel = fc.oneof(
  {weight: 3, arbitrary: fc.constantFrom(...PLAIN)},
  format((n) => `sized<${n}>`, small),
  format((name) => `&${name}`, fc.constantFrom(...PLAIN)),
);
const variable = fc.constantFrom(...VARIABLES);
const place = fc.oneof(
  {weight: 4, arbitrary: variable},
  format((i) => `table[${i}]`, slot),
  fc.constantFrom('plan.first', 'plan.second', 'held->first', 'alias'),
  format(
    (i, field) => `plans[${i}].${field}`,
    fc.constantFrom('0', '1', 'pick(2)'),
    fc.constantFrom('first', 'second'),
  ),
);
// Each test reads an input of its own, or else is constant. So no two tests depend on each other.
const test = fc.oneof(
  {weight: 3, arbitrary: fc.constant('pick(2)')},
  format((n) => `mode == ${n}`, small),
  format((n) => `rung(pick(3), pick(2)) > ${n}`, small),
  format((n) => `LEVEL > ${n} && pick(2)`, small),
  format((n) => `!(mode < ${n}) || pick(2)`, small),
);
const value = fc.oneof(
  {weight: 3, arbitrary: kernel},
  {weight: 3, arbitrary: place},
  format((when, yes, no) => `(${when} ? ${yes} : ${no})`, test, place, place),
  format((one, other, n) => `either(${one}, ${other}, ${n})`, place, kernel, fc.constantFrom('0', '1', 'pick(2)')),
  format((n) => `sizedFor<${n}>()`, small),
);
const assignment = fc.oneof(
  {weight: 4, arbitrary: format((to, from) => `${to} = ${from};`, place, value)},
  format((to, from) => `set(${to}, ${from});`, place, value),
  format((to, from) => `setThrough(&${to}, ${from});`, variable, value),
  format((i) => `plan = plans[${i}];`, fc.constantFrom('0', '1', 'pick(2)')),
  format((from) => `plan.keep(${from});`, value),
  format((one, other) => `std::swap(${one}, ${other});`, variable, variable),
);
const launch = fc.oneof(
  {weight: 3, arbitrary: format((held) => `${held}<<<1, 1>>>();`, place)},
  format((name) => `${name}<<<1, 1>>>();`, fc.constantFrom(...PLAIN)),
  format((given) => `launch(${given});`, value),
  format((given, n) => `launchIf(${given}, ${n});`, value, small),
  format((given, n) => `launchAt<${n}>(${given});`, value, small),
  format((n) => `launchSized<${n}>();`, small),
  fc.constant('plan.go();'),
);
const simple = fc.oneof(assignment, launch);
const row = (statement, maxLength) => fc.array(statement, {minLength: 1, maxLength}).map((all) => all.join('\n'));

const {statement} = fc.letrec((tie) => {
  const block = row(tie('statement'), 2);
  const ending = fc.constantFrom('break;', 'break;', '');
  return {
    statement: fc.oneof(
      {maxDepth: 2},
      {weight: 6, arbitrary: simple},
      format((when, yes) => `if (${when}) {\n${yes}\n}`, test, block),
      format((when, yes, no) => `if (${when}) {\n${yes}\n} else {\n${no}\n}`, test, block, block),
      format((when, last) => `if (${when}) {\n${last}\nreturn;\n}`, test, simple),
      format(
        (subject, first, end, second, rest) =>
          `switch (${subject}) {\ncase 0: {\n${first}\n${end}}\ncase 1: {\n${second}\nbreak;}\ndefault: {\n${rest}\n}}`,
        fc.constantFrom('mode', 'pick(3)'),
        block,
        ending,
        block,
        block,
      ),
      format((body) => `for (int round = pick(4); round > 0; round--) {\n${body}\n}`, row(simple, 2)),
      format(
        (body, between) => `{\nauto later = [&] {\n${body}\n};\n${between}\nlater();\n}`,
        row(simple, 2),
        assignment,
      ),
      format(
        (held, between) => `{\nauto later = [=] { ${held}<<<1, 1>>>(); };\n${between}\nlater();\n}`,
        variable,
        assignment,
      ),
      format(
        (when, exit, first, last) =>
          `for (int round = pick(4); round > 0; round--) {\n${first}\nif (${when}) ${exit};\n${last}\n}`,
        test,
        fc.constantFrom('break', 'continue'),
        simple,
        simple,
      ),
      format(
        (first, between) =>
          `{\nKernel last;\nfor (int round = 1 + pick(2); round > 0; round--) last = ${first};\n${between}\nlast<<<1, 1>>>();\n}`,
        kernel,
        assignment,
      ),
      fc.constant('for (Kernel each : table) each<<<1, 1>>>();'),
      format((given) => `[](auto given) { given<<<1, 1>>>(); }(${given});`, value),
      format((body) => `call([&] {\n${body}\n});`, row(simple, 2)),
    ),
  };
});

export const program = format(
  (level, mode, body) => `
${PLAIN.map((name) => `__global__ void ${name}() { say("${name}"); }`).join('\n')}
template <int N> __global__ void sized() { say("sized", N); }
template <int N> __global__ void own() { say("own", N); }
using Kernel = void (*)();
constexpr int LEVEL = ${level};
struct Plan { Kernel first, second; void go() { second<<<1, 1>>>(); } void keep(Kernel kernel) { first = kernel; } };
int rung(int m, int k) { if (m == 0 && k == 0) return 4; if (m == 0) return 1; if (m == 1 && k != 0) return 3; if (m < 2) return 0; if (k > 0) return 2; return 5; }
void set(Kernel& to, Kernel from) { to = from; }
void setThrough(Kernel* to, Kernel from) { *to = from; }
Kernel either(Kernel one, Kernel other, int which) { if (which == 0) return one; return other; }
template <int N> Kernel sizedFor() { return sized<N + 1>; }
void launch(Kernel kernel) { kernel<<<1, 1>>>(); }
void launchIf(Kernel kernel, int n) { if (n != 1) launch(kernel); }
template <int N, class K> void launchAt(K kernel) { if constexpr (N > 0) launchAt<N - 1>(kernel); else kernel<<<1, 1>>>(); }
template <int N> void launchSized() { own<2 * N><<<1, 1>>>(); }
template <class F> void call(F f) { f(); }
void run() {
int mode = ${mode};
Kernel a = k0, b = k1, c = k2;
Kernel table[] = {k3, k4, sized<5>};
Plan plan{k5, sized<6>};
Plan plans[] = {{k0, k3}, {k1, k4}};
Plan* held = &plan;
Kernel& alias = c;
${body}
}`,
  small,
  small,
  row(statement, 6),
);

/** A C++ program that runs each of these with every input, and prints a line of the kernels that each can launch. */
export function harnessFor(programs) {
  return `#include <cstdio>
#include <set>
#include <string>
#include <vector>
#define __global__
std::set<std::string> said;
void say(std::string name, int n = -1) { said.insert(n < 0 ? name : name + "<" + std::to_string(n) + ">"); }
// The inputs of one run, each with its bound. They count up like the digits of a number.
std::vector<std::pair<int, int>> inputs;
size_t next;
int pick(int bound) { if (next == inputs.size()) inputs.push_back({0, bound}); return inputs[next++].first; }
void runAll(void (*run)()) {
  said.clear();
  do {
    next = 0;
    run();
    while (!inputs.empty() && ++inputs.back().first == inputs.back().second) inputs.pop_back();
  } while (!inputs.empty());
  for (auto& name : said) printf("%s ", name.c_str());
  puts("");
}
${programs.map((text, i) => `namespace p${i} {${text.replaceAll('<<<1, 1>>>', '')}\n}`).join('\n')}
int main() { ${programs.map((_, i) => `runAll(p${i}::run);`).join(' ')} }`;
}

/**
 * The same kind of program with no loops, whose inputs are `run`'s parameters: each `pick(n)` becomes one of them. So one
 * set of inputs gives one order of launches.
 */
export const orderedProgram = program
  .filter((text) => !text.includes('for ('))
  .map((text) => {
    const bounds = [];
    const body = text.replace(/pick\((\d)\)/g, (_, bound) => `in${bounds.push(Number(bound)) - 1}`);
    return {
      bounds,
      text: body.replace('void run() {\nint mode', `void run(${bounds.map((_, i) => `int in${i}`)}) {\nint mode`),
    };
  });

/** A C++ program that runs each case, and prints a line of the kernels that it launches, in order. */
export function orderHarnessFor(cases) {
  return `#include <cstdio>
#include <utility>
#define __global__
void say(const char* name, int n = -1) { n < 0 ? printf("%s ", name) : printf("%s<%d> ", name, n); }
${cases.map(({text}, i) => `namespace p${i} {${text.replaceAll('<<<1, 1>>>', '')}\n}`).join('\n')}
int main() { ${cases.flatMap(({inputs}, i) => inputs.map((values) => `p${i}::run(${values}); puts("");`)).join('\n')} }`;
}
