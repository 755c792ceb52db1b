"""A model: a folder whose manifest names its files, its encoder and the weights of its evidence."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from wsdengine import files
from wsdengine.errors import InputError, first_line
from wsdengine.text import runtime

MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Manifest:
    files: list[str]
    """The folder's other files. The model's fingerprint covers them."""
    encoder: dict[str, Any] | None
    """The arguments of neural.encoder.open_encoder, if the model has an encoder."""
    weights: dict[str, dict[str, float]]
    """One set for lexicons with sense "counts", and one for those with "ranks" alone."""
    companion: str | None = None
    """The name of a folder beside this one, with a small model that reads the text too."""

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        try:
            return cls(**json.loads((folder / MANIFEST).read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise InputError(
                f"{folder} is not a model of this release, as its {MANIFEST} cannot be read "
                f"({first_line(error)}). Give a folder that `python -m training` wrote. To learn "
                "from your corrections, use `wsdengine learn`."
            ) from None

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(json.dumps(vars(self), indent=1) + "\n")


@dataclass(frozen=True)
class Model:
    folder: Path
    provider: str = runtime.CPU
    """ONNX Runtime's execution provider."""
    encoder_folder: str | None = None
    """A local copy of the public encoder that the manifest names."""

    @cached_property
    def manifest(self) -> Manifest:
        return Manifest.read(self.folder)

    @property
    def companion(self) -> "Model | None":
        name = self.manifest.companion
        return Model(self.folder.parent / name, self.provider) if name else None

    @property
    def fingerprint(self) -> str:
        shipped = runtime.fingerprint(self.folder, (MANIFEST, *self.manifest.files))
        if self.companion:
            shipped = files.digest(shipped, self.companion.fingerprint)
        if self.encoder_folder is None:
            return shipped
        public = runtime.fingerprint(Path(self.encoder_folder), runtime.PUBLIC_FILES)
        return files.digest(shipped, public)
