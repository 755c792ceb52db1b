"""Make the frozen encoder quicker for training, which reads millions of words with it.

On a CPU its products run in int8. Each piece has a scale of its own, and each channel is first
centred and narrowed (SmoothQuant, Xiao et al. 2023), since RoBERTa has a few huge channels.
"""

import torch
from torch import nn

from training import loop
from wsdengine.methods.neural.pieces import Spans
from wsdengine.methods.neural.public_encoder import FrozenEncoder


@torch.compile(dynamic=True)
def _to_bytes(
    rows: torch.Tensor, centre: torch.Tensor, narrowing: torch.Tensor
) -> tuple[torch.Tensor, torch.Tensor]:
    rows = (rows.float() - centre) * narrowing
    scales = rows.abs().amax(1, keepdim=True) / 127 + 1e-12
    return (rows * scales.reciprocal()).round().to(torch.int8), scales


@torch.compile(dynamic=True)
def _from_integers(
    products: torch.Tensor, scales: torch.Tensor, weight_scales: torch.Tensor, bias: torch.Tensor
) -> torch.Tensor:
    return (products * scales * weight_scales + bias).bfloat16()


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear, inputs: torch.Tensor) -> None:
        super().__init__()
        weight = linear.weight.detach().float()
        self.centre = inputs.mean(0)
        reach = (inputs - self.centre).abs().amax(0).clamp_min(0.5)
        self.narrowing = (weight.abs().amax(0) / reach).sqrt()
        self.offset = linear.bias.detach().float() + weight @ self.centre
        weight = weight / self.narrowing
        self.scales = weight.abs().amax(1) / 127
        self.bytes = (weight / self.scales[:, None]).round().to(torch.int8).T.contiguous()

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        rows, scales = _to_bytes(states.flatten(0, -2), self.centre, self.narrowing)
        products = torch._int_mm(rows, self.bytes)
        output = _from_integers(products, scales, self.scales, self.offset)
        return output.unflatten(0, states.shape[:-1])


def quicken(encoder: FrozenEncoder, sample: Spans) -> None:
    """`sample` shows the range of each layer's inputs."""
    encoder.model.to(loop.fastest_dtype())
    encoder.pieces_a_call = 1024 if encoder.device == "cpu" else 32_768
    # A processor without bfloat16 lacks the quick int8 instructions too.
    if encoder.device != "cpu" or loop.fastest_dtype() != torch.bfloat16:
        return
    # On a CPU, plain products in bfloat16 are quicker than torch's fused attention.
    encoder.model.set_attn_implementation("eager")
    linears = {
        name: module
        for name, module in encoder.model.named_modules()
        if isinstance(module, nn.Linear)
    }
    inputs: dict[nn.Module, list[torch.Tensor]] = {module: [] for module in linears.values()}
    for module in inputs:
        module.register_forward_pre_hook(
            lambda module, given: inputs[module].append(given[0].flatten(0, -2))
        )
    encoder.states(sample)
    for name, module in linears.items():
        encoder.model.set_submodule(name, Int8Linear(module, torch.cat(inputs[module]).float()))
