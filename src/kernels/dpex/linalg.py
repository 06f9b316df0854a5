"""A range kernel and an nd-range kernel in numba-dpex."""

import dpnp
import numba_dpex as dpex
from numba_dpex import kernel_api as kapi

GROUP = 64  # Work-items in each work-group of a reduction.


@dpex.kernel
def scale(item: kapi.Item, values, factor):
    """Multiplies a vector by a factor, in place."""
    values[item.get_id(0)] *= factor


@dpex.kernel
def reduce_sum(item: kapi.NdItem, values, total, partial):
    """Adds the sum of a vector to a total.

    Args:
        item: This work-item's place in the nd-range.
        values: The terms.
        total: Its first element receives one atomic addition from each work-group.
        partial: Local memory, with one element for each work-item.
    """
    i, lane = item.get_global_id(0), item.get_local_id(0)
    partial[lane] = values[i] if i < values.shape[0] else 0
    step = GROUP // 2
    while step > 0:
        kapi.group_barrier(item.get_group())
        if lane < step:
            partial[lane] += partial[lane + step]
        step //= 2
    if lane == 0:
        kapi.AtomicRef(total, 0).fetch_add(partial[0])


def normalize(values):
    """Scales a vector in device memory so that it sums to one."""
    total = dpnp.zeros(1, dtype=dpnp.float32)
    partial = kapi.LocalAccessor(GROUP, dpnp.float32)
    padded = (values.size + GROUP - 1) // GROUP * GROUP
    dpex.call_kernel(reduce_sum, dpex.NdRange((padded,), (GROUP,)), values, total, partial)
    dpex.call_kernel(scale, dpex.Range(values.size), values, dpnp.float32(1 / float(total[0])))
