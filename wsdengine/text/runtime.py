"""Open a model on ONNX Runtime."""

import hashlib
import os
from functools import lru_cache
from pathlib import Path
from typing import Any

from wsdengine import files
from wsdengine.errors import InputError, first_line, unknown

MODELS = Path(__file__).resolve().parents[1] / "models"
CPU = "CPUExecutionProvider"
PUBLIC_FILES = ("config.json", "tokenizer.json", "model.safetensors")
"""What the folder of a public encoder must hold."""

# ONNX Runtime reads this when it is imported. Without it, it makes a device id and queues reports.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def fingerprint(folder: Path, names: tuple[str, ...]) -> str:
    """A digest of some files' bytes, which is worked out again only if they change."""
    if missing := [name for name in names if not (folder / name).is_file()]:
        raise InputError(
            f"{folder} is not a whole model: it lacks {', '.join(missing)}. "
            "Copy the whole folder, or install wsdengine again."
        )
    states = ((folder / name).stat() for name in names)
    return _digest(folder, names, tuple((state.st_mtime_ns, state.st_size) for state in states))


@lru_cache(8)
def _digest(folder: Path, names: tuple[str, ...], _states: object) -> str:
    digests = []
    for name in names:
        with (folder / name).open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").digest())
    return files.digest(*digests)


def checked_provider(name: str) -> str:
    import onnxruntime

    if name not in onnxruntime.get_available_providers():
        raise unknown("execution provider", name, onnxruntime.get_available_providers())
    return name


def open_model(path: Path, provider: str = CPU) -> Any:
    """On one thread: parallel work is the workers' job."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # every call has another shape
    options.log_severity_level = 3
    try:
        return onnxruntime.InferenceSession(str(path), options, providers=[provider])
    except Exception as error:  # ONNX Runtime's errors share no base class
        raise InputError(f"Cannot load {path}: {first_line(error)}. Rebuild the model.") from None
