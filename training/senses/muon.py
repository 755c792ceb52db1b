"""The Muon optimiser (Jordan et al. 2024), which teaches small networks in fewer steps than Adam.

torch has one too, but it always works in bfloat16, which many processors are very slow at.
"""

from collections.abc import Iterable

import torch

from training import loop

_MOMENTUM = 0.95


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[torch.Tensor], rate: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": rate, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for matrix in group["params"]:
                mean = self.state[matrix].setdefault("mean", torch.zeros_like(matrix))
                mean.lerp_(matrix.grad, 1 - _MOMENTUM)
                direction = _orthogonalised(matrix.grad.lerp(mean, _MOMENTUM))
                # This makes its steps as large as Adam's, so that both can share a rate.
                size = 0.2 * max(matrix.shape) ** 0.5
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                matrix.sub_(direction, alpha=group["lr"] * size)


def _orthogonalised(matrix: torch.Tensor) -> torch.Tensor:
    """Roughly, by Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    result = (matrix / (matrix.norm() + 1e-7)).to(loop.fastest_dtype())
    for _ in range(5):
        gram = result @ result.T
        result = 3.4445 * result + (-4.775 * gram + 2.0315 * gram @ gram) @ result
    return result
