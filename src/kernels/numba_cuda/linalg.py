"""A sum and a tiled matrix product in Numba CUDA."""

from numba import cuda, float32

TILE = 16  # The side of a tile, and of a block of threads.


@cuda.jit
def reduce_sum(values, total):
    """Adds the sum of a vector to a total.

    Args:
        values: The terms.
        total: Its first element receives one atomic addition from each thread.
    """
    partial = 0.0
    for i in range(cuda.grid(1), values.shape[0], cuda.gridsize(1)):
        partial += values[i]
    cuda.atomic.add(total, 0, partial)


@cuda.jit("float32(float32[:, :], int32, int32)", device=True)
def element(matrix, row, column):
    """Reads an element of a matrix, or zero outside it."""
    inside = row < matrix.shape[0] and column < matrix.shape[1]
    return matrix[row, column] if inside else 0.0


@cuda.jit
def matmul_tiled(a, b, c):
    """Multiplies two matrices, with :func:`element` guarding their edges.

    Args:
        a: The left factor.
        b: The right factor.
        c: Receives the product.
    """
    left = cuda.shared.array((TILE, TILE), float32)
    right = cuda.shared.array((TILE, TILE), float32)
    column, row = cuda.grid(2)
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    dot = 0.0
    for start in range(0, a.shape[1], TILE):
        left[y, x] = element(a, row, start + x)
        right[y, x] = element(b, start + y, column)
        cuda.syncthreads()
        for k in range(TILE):
            dot += left[y, k] * right[k, x]
        cuda.syncthreads()
    if row < c.shape[0] and column < c.shape[1]:
        c[row, column] = dot


def matmul(a, b):
    """Returns the product of two matrices in device memory."""
    c = cuda.device_array((a.shape[0], b.shape[1]), a.dtype)
    blocks = (-(-c.shape[1] // TILE), -(-c.shape[0] // TILE))
    matmul_tiled[blocks, (TILE, TILE)](a, b, c)
    return c
