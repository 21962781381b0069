"""Multiplying by frozen weights in eight bits, which doubles the speed of a LoRA on an AVX2 processor."""

import warnings
from typing import Any

import torch


def use_int8_products(model: torch.nn.Module) -> None:
    """The adapter and the output layer stay exact, and the saved weights are not touched."""
    for name, layer in model.named_modules():
        if type(layer) is torch.nn.Linear and not layer.weight.requires_grad and "lm_head" not in name:
            layer.forward = _Int8Linear(layer)


class _Int8Linear:
    def __init__(self, layer: torch.nn.Linear) -> None:
        self._bias = layer.bias
        self._there, self._back = _packed(layer.weight), _packed(layer.weight.T)

    def __call__(self, rows: torch.Tensor) -> torch.Tensor:
        product: torch.Tensor = _Product.apply(rows, self._there, self._back)
        return product if self._bias is None else product + self._bias


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: torch.Tensor, there: Any, back: Any) -> torch.Tensor:
        context.back = back
        return _times(rows, there)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None, None]:
        return _times(gradient, context.back), None, None


def _packed(weight: torch.Tensor) -> Any:
    scales = weight.abs().amax(1).double().clamp_min(1e-9) / 127
    with warnings.catch_warnings(action="ignore"):  # deprecated, but torch has no other quick kernel for AVX2
        rounded = torch.quantize_per_channel(weight.contiguous(), scales, 0 * scales.long(), 0, torch.qint8)
    return torch.ops.quantized.linear_prepack(rounded, None)


def _times(rows: torch.Tensor, packed: Any) -> torch.Tensor:
    # Each token has a scale of its own, since a few are a thousand times the size of the rest.
    scales = rows.abs().amax(-1, keepdim=True).clamp_min_(1e-20)
    product: torch.Tensor = torch.ops.quantized.linear_dynamic(rows / scales, packed, True)
    return product.mul_(scales)
