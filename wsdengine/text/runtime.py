"""Open a model on ONNX Runtime."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from wsdengine import files
from wsdengine.errors import InputError, first_line, unknown

MODELS = Path(__file__).resolve().parents[1] / "models"
CPU = "CPUExecutionProvider"


def fingerprint(folder: Path, names: tuple[str, ...]) -> str:
    if missing := [name for name in names if not (folder / name).is_file()]:
        raise InputError(
            f"{folder} is not a whole model: it lacks {', '.join(missing)}. "
            "Give the folder that `python -m training` wrote."
        )
    states = ((folder / name).stat() for name in names)
    return _digest(folder, names, tuple((state.st_mtime_ns, state.st_size) for state in states))


@lru_cache(8)
def _digest(folder: Path, names: tuple[str, ...], _states: object) -> str:
    return files.digest(*((folder / name).read_bytes() for name in names))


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
