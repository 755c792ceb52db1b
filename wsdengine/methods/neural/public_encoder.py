"""Read text with a frozen public encoder from Hugging Face, and with our head on top of it.

This is the only module that needs torch.
"""

import os
from pathlib import Path

# These libraries read their settings on import. They would report on their use otherwise.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from transformers import AutoModel
from transformers.utils.logging import disable_progress_bar, set_verbosity_error

from wsdengine.errors import InputError, first_line
from wsdengine.methods.neural import pieces
from wsdengine.methods.neural.pieces import Spans
from wsdengine.text.runtime import PUBLIC_FILES

HEAD_FILE = "head.npz"
LAYERS_A_STATE = 4
_TARGETS_AT_ONCE = 1024


def downloaded(name: str, revision: str | None) -> Path:
    """The folder of a model in Hugging Face's cache. It is fetched if it is not there.

    A model that was trained on a local encoder names that folder instead.
    """
    if Path(name).is_absolute():
        return Path(name)
    try:
        paths = [hf_hub_download(name, file, revision=revision) for file in PUBLIC_FILES]
    except Exception as error:  # The hub's errors and its HTTP library's share no base class.
        raise InputError(
            f"Cannot download {name} from Hugging Face ({first_line(error)}). Check the network, "
            f"or put its {', '.join(PUBLIC_FILES)} in a folder and pass --set encoder=FOLDER."
        ) from None
    return Path(paths[0]).parent


class FrozenEncoder:
    """The first `layers` layers of a public encoder, on a GPU if there is one."""

    def __init__(self, folder: Path, layers: int, window: int) -> None:
        # It would list the layers that we leave out as if that were a fault.
        set_verbosity_error()
        disable_progress_bar()
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        try:
            self.model = AutoModel.from_pretrained(
                folder, num_hidden_layers=layers, add_pooling_layer=False, use_safetensors=True
            )
            self.splitter = pieces.PieceSplitter(folder / "tokenizer.json")
        except Exception as error:  # Each library that reads a file has errors of its own.
            raise InputError(
                f"Cannot load the encoder in {folder} ({first_line(error)}). Download it again."
            ) from None
        self.model.to(self.device).eval()
        self.width: int = 2 * self.model.config.hidden_size
        self.window = window

    @torch.no_grad()
    def states(self, spans: Spans) -> np.ndarray:
        """A row per span: the mean of its pieces' states."""
        splitter = self.splitter
        split = splitter.split(spans.text)
        states = np.zeros((len(spans.start), self.width), np.float16)
        # Rounding differs with a call's shape, so each window has a call to itself.
        for call in pieces.calls(spans, split, self.window, pieces_a_call=1):
            ids = pieces.framed(split.id[call.windows], splitter.opening, splitter.closing)
            of_pieces = self.piece_states(torch.as_tensor(ids, device=self.device)).cpu().numpy()
            states[call.targets] = span_means(of_pieces, call.places)
        return states

    def piece_states(self, ids: torch.Tensor) -> torch.Tensor:
        """For each piece of each window, its mean state in four lower layers and the last four."""
        of_layers = self.model(ids, output_hidden_states=True).hidden_states
        halves = torch.stack(of_layers[-2 * LAYERS_A_STATE :]).float().chunk(2)
        return torch.cat([half.sum(0) for half in halves], -1) / LAYERS_A_STATE


def span_means(of_pieces: np.ndarray, places: np.ndarray) -> np.ndarray:
    """`places` has a row per span: its window, and its first and last piece."""
    window, first, last = places.T
    means = of_pieces[window, first].astype(np.float32)
    for at in np.flatnonzero(last > first):
        means[at] = of_pieces[window[at], first[at] : last[at] + 1].mean(0)
    return means


class HeadedEncoder:
    """Our head, a small network that turns the frozen states into the senses' space."""

    def __init__(self, frozen: FrozenEncoder, head_file: Path) -> None:
        self._frozen = frozen
        with np.load(head_file) as arrays:
            # In double precision, how the rows are grouped cannot change an answer.
            self._head = {name: arrays[name].astype(np.float64) for name in arrays}
        if len(self._head["mean"]) != frozen.width:
            raise InputError(
                "That encoder is not the one that this model was trained on. "
                "Give a copy of the one that the model's manifest.json names."
            )

    def vectors(self, spans: Spans) -> np.ndarray:
        states = self._frozen.states(spans)
        parts = [
            self._headed(states[at : at + _TARGETS_AT_ONCE])
            for at in range(0, len(states), _TARGETS_AT_ONCE)
        ]
        return np.concatenate(parts).astype(np.float32)

    def _headed(self, states: np.ndarray) -> np.ndarray:
        head = self._head
        inputs = (states - head["mean"]) / head["spread"]
        hidden = np.maximum(inputs @ head["hidden"] + head["hidden_bias"], 0)
        return np.asarray(np.hstack([inputs, hidden]) @ head["output"] + head["output_bias"])
