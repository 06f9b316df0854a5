from numba import cuda


@cuda.jit
def blend(upper, lower):
    """Blends one layer into another."""
    lower[cuda.grid(1)] += upper[cuda.grid(1)]
