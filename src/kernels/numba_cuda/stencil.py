"""The heat equation on a plate, in Numba CUDA."""

from numba import cuda


@cuda.jit
def heat_step(now, next, rate):
    """Advances the inner temperatures by one step.

    Parameters
    ----------
    now
        The temperatures before the step.
    next
        Receives the temperatures after it.
    rate
        The diffusion number, at most 0.25.
    """
    x, y = cuda.grid(2)
    if 0 < x < now.shape[1] - 1 and 0 < y < now.shape[0] - 1:
        around = now[y, x - 1] + now[y, x + 1] + now[y - 1, x] + now[y + 1, x]
        next[y, x] = now[y, x] + rate * (around - 4 * now[y, x])
