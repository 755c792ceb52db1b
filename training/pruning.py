"""Narrow an encoder's feed-forward blocks, which are two thirds of its cost."""

import random

import torch
from torch import nn

from training import batching
from training.batching import Encoded
from training.encoder import Encoder

_ROUNDS = 8


@torch.no_grad()
def narrow(encoder: Encoder, width: int, sample: list[Encoded]) -> None:
    """Keep the neurons that the others can least stand in for, and refit their outgoing weights."""
    seen: dict[nn.Module, list[torch.Tensor]] = {layer.down: [] for layer in encoder.layers}

    def record(module: nn.Module, inputs: tuple[torch.Tensor]) -> None:
        seen[module].append(inputs[0].flatten(0, -2).float())

    hooks = [module.register_forward_pre_hook(record) for module in seen]
    for group in batching.by_length(sample, 400, random.Random(0)):
        encoder(batching.collate(group))
    for hook in hooks:
        hook.remove()
    for layer in encoder.layers:
        _narrow_block(layer.up, layer.down, torch.cat(seen.pop(layer.down)), width)


def _narrow_block(up: nn.Linear, down: nn.Linear, activity: torch.Tensor, width: int) -> None:
    covariance, mean = activity.T.cov().double(), activity.mean(0)
    covariance += 1e-3 * covariance.diag().mean() * torch.eye(len(mean))
    wanted, kept = covariance @ down.weight.T.double(), torch.arange(len(mean))
    for size in torch.linspace(len(mean), width, _ROUNDS + 1).long()[1:]:
        inverse = covariance[kept][:, kept].inverse()
        loss_without = (inverse @ wanted[kept]).square().sum(1) / inverse.diag()
        kept = kept[loss_without.topk(int(size)).indices]
    weight = torch.linalg.solve(covariance[kept][:, kept], wanted[kept]).T.float().contiguous()
    down.bias.data += down.weight @ mean - weight @ mean[kept]
    down.weight.data, up.weight.data, up.bias.data = weight, up.weight[kept], up.bias[kept]
