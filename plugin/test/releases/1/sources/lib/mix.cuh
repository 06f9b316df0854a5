/// @file
/// Mixing.
namespace paint {
/// The side of a tile. @unit{pixels}
constexpr int TILE = 16;
enum class Mode { over, add };
struct Pixel {
  using Channel = float;
  Channel red; ///< From 0 to 1.
  __device__ Pixel operator+(Pixel other) const { return {red + other.red}; }
};
/// @return The mean.
__device__ float mix(float a, float b) { return (a + b) / 2; }
__device__ int mix(int a, int b) { return (a + b) / 2; }
}
