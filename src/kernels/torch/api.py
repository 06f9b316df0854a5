"""The Python side of the sample's PyTorch op."""

import torch


def relu_(values):
    """Sets the negative values of a CUDA tensor to zero, in place."""
    torch.ops.sample.raise_to_(values, 0.0)
    return values
