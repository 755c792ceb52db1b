"""The student's network, which turns rows of word pieces into a vector for each target."""

import torch
from torch import nn
from torch.nn import functional

from training import loop

SIZE, INNER, LAYERS, HEADS = 192, 384, 4, 4
WIDTH = 160
"""Of the vectors that it gives, and of the senses'."""


def distance_bias(length: int) -> torch.Tensor:
    """Even heads prefer what is near on the left, and odd ones on the right, ever more weakly."""
    place = torch.arange(length)
    ahead = place[None] - place[:, None]
    head = torch.arange(HEADS)[:, None, None]
    slope = 0.25 * 0.125 ** (head // 2)
    is_wrong_side = (ahead > 0) == (head % 2 == 0)
    return -slope * ahead.abs() * torch.where(is_wrong_side, 3.0, 1.0)


class Block(nn.Module):
    """Attention, then a ReLU layer. Each piece is first mixed with its neighbours, for order."""

    def __init__(self) -> None:
        super().__init__()
        self.attention_norm, self.inner_norm = nn.LayerNorm(SIZE), nn.LayerNorm(SIZE)
        self.sides = nn.Parameter(0.3 * torch.randn(2, SIZE))
        self.qkv, self.mix = nn.Linear(SIZE, 3 * SIZE), nn.Linear(SIZE, SIZE)
        self.up, self.down = nn.Linear(SIZE, INNER), nn.Linear(INNER, SIZE)

    def forward(
        self, state: torch.Tensor, bias: torch.Tensor, is_joined: torch.Tensor
    ) -> torch.Tensor:
        """`is_joined` is 1 where a piece is in the same window as the next."""
        normed, sides = self.attention_norm(state).to(bias.dtype), self.sides.to(bias.dtype)
        left = functional.pad(normed[:, :-1] * is_joined, (0, 0, 1, 0))
        right = functional.pad(normed[:, 1:] * is_joined, (0, 0, 0, 1))
        mixed = normed + sides[0] * left + sides[1] * right
        query, key, value = self.qkv(mixed).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        # On a CPU, plain products are quicker than torch's fused attention.
        scores = (query * (SIZE // HEADS) ** -0.5) @ key.mT + bias
        attended = (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)
        state = state + self.mix(attended)
        return state + self.down(self.up(self.inner_norm(state)).relu())


class Body(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.capital = nn.Parameter(torch.zeros(SIZE))
        self.blocks = nn.ModuleList(Block() for _ in range(LAYERS))
        self.norm = nn.LayerNorm(SIZE)

    def forward(
        self, words: torch.Tensor, capitals: torch.Tensor, window: torch.Tensor
    ) -> torch.Tensor:
        """A row may hold several windows, which `window` numbers. They do not see each other."""
        is_same_window = (window[:, :, None] == window[:, None, :])[:, None]
        bias = torch.where(is_same_window, distance_bias(window.shape[1]).to(words.device), -1e4)
        is_joined = (window[:, 1:] == window[:, :-1])[..., None]
        # These take the precision of the products, which halves the cost of all that they touch.
        bias, is_joined = bias.to(words.dtype), is_joined.to(words.dtype)
        state = words + capitals[..., None] * self.capital
        for block in self.blocks:
            state = block(state, bias, is_joined)
        return self.norm(state)


class Head(nn.Module):
    """It runs on targets alone, where width is cheap."""

    def __init__(self) -> None:
        super().__init__()
        self.join = nn.Linear(2 * SIZE, SIZE)
        self.pos = nn.Parameter(torch.zeros(4, SIZE))
        self.inner_norm, self.norm = nn.LayerNorm(SIZE), nn.LayerNorm(SIZE)
        self.up, self.down = nn.Linear(SIZE, 4 * SIZE), nn.Linear(4 * SIZE, SIZE)
        self.output = nn.Linear(SIZE, WIDTH)

    def forward(self, first: torch.Tensor, last: torch.Tensor, pos: torch.Tensor) -> torch.Tensor:
        """From the states at each target's first and last piece."""
        state = first + self.join(torch.cat([first, last], 1)) + functional.embedding(pos, self.pos)
        state = state + self.down(self.up(self.inner_norm(state)).relu())
        return self.output(self.norm(state))


class Table(nn.Module):
    """A learned map of frozen features, which carries over to rare rows, plus free vectors."""

    def __init__(self, features: torch.Tensor, width: int, gain: float) -> None:
        super().__init__()
        centred = features - features.mean(0)
        self._features, self._gain = (centred / centred.std()).to(loop.fastest_dtype()), gain
        self.map = nn.Linear(features.shape[1], width, bias=False)
        self.free = nn.Embedding(len(features), width, sparse=True)
        nn.init.zeros_(self.free.weight)

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        return (self.map(self._features[rows]) + self.free(rows)) * self._gain

    @torch.no_grad()
    def start_from(self, rows: torch.Tensor) -> None:
        nn.init.zeros_(self.map.weight)
        self.free.weight.copy_(rows / self._gain)

    @torch.no_grad()
    def whole(self) -> torch.Tensor:
        return (self.map(self._features.float()) + self.free.weight) * self._gain
