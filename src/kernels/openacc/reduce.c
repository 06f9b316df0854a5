/**
 * @file
 * @brief A histogram, offloaded with OpenACC.
 */

/// Adds to `counts`, which has 256 bins, how often each of `n` bytes occurs.
void count_bytes(const unsigned char* bytes, unsigned* counts, int n) {
#pragma acc parallel loop vector_length(128) copyin(bytes[:n]) copy(counts[:256])
  for (int i = 0; i < n; i++) {
#pragma acc atomic update
    counts[bytes[i]]++;
  }
}
