"""A sum in Triton."""

import torch
import triton
import triton.language as tl


@triton.jit
def load_tile(values, start, n, TILE: tl.constexpr):
    """Reads one tile of a vector, with zeros past its end."""
    offsets = start + tl.arange(0, TILE)
    return tl.load(values + offsets, mask=offsets < n, other=0.0)


@triton.autotune(
    configs=[triton.Config({"TILE": 1024}, num_warps=4), triton.Config({"TILE": 4096}, num_warps=8)],
    key=["n"],
    reset_to_zero=["total"],
)
@triton.jit
def reduce_sum(values, total, n, TILE: tl.constexpr):
    """Adds the sum of a vector to a total, one tile in each program."""
    tl.atomic_add(total, tl.sum(load_tile(values, tl.program_id(0) * TILE, n, TILE)))


def vector_sum(values):
    """Returns the sum of a contiguous tensor in device memory."""
    total = torch.zeros(1, device=values.device)
    grid = lambda meta: (triton.cdiv(values.numel(), meta["TILE"]),)
    reduce_sum[grid](values, total, values.numel())
    return total
