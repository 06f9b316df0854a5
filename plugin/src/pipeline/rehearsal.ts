import {runJob} from './parse-job.js';

/** A little of all that most sources have. */
const SAMPLE = `// Copyright 2026 the authors. Licensed under the MIT licence.

/* Tiles, as in https://example.org/tiles and tiles@example.org:
 * - one *row* at a time
 * - then \`sum\` */
#ifndef TILES_H
#define TILES_H
#include <vector>
#define SIDE (2 * 16)
#define CHECK(call) check((call), #call, __LINE__)
namespace tiles {
typedef API void (CALLBACK * Handler)(int code);
enum Order { ROWS, COLUMNS = 2 };
/** @brief A tile.
 * @tparam T its element */
template <typename T, int N = SIDE> class Tile : public Base<T> {
 public:
  Tile(int n) : size(n) {}
  T& operator[](int i) const { return data[i]; }
  int size; // In elements.
};
/// @param out the sums
__global__ void sum(const float* __restrict__ in, float* out, unsigned int n) {
  __shared__ float part[SIDE];
  for (int i = threadIdx.x; i < n; i += blockDim.x) part[i] += (float)(in[i] > 0 ? in[i] : -1.0f);
#if FAST
  atomicAdd(&out[0], static_cast<float>(part[0]));
#else
  if (n == 1) { *out = part[0]; } else while (n--) out++;
#endif
}
void run(std::vector<float>& values) {
  dim3 block(SIDE, 1);
  auto next = [&](int i) { switch (i) { case 0: return sizeof(int); } };
  for (auto& value : values) CHECK(printf("%f", value));
  sum<<<values.size(), block>>>(values.data(), new float[1], 2);
}
}
#endif
`;

/** Parses a sample, so that V8 compiles the parser, its patterns and its grammar while there is no file to parse yet. */
export async function rehearse(): Promise<void> {
  const options = {aliases: {}, maxNesting: Infinity, maxMacroTokens: Infinity, maxParseSeconds: Infinity};
  await runJob({path: 'sample.cu', text: SAMPLE, visible: [], operators: ['[]']}, {table: new Map(), options});
}
