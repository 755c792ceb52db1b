"""Annotating sends nothing anywhere, and no library leaves a device id behind."""

import subprocess
import sys
from pathlib import Path

# Each library that would report on its use, and the variable that stops it if set before import.
OPT_OUTS = {"onnxruntime": "ORT_DISABLE_TELEMETRY", "huggingface_hub": "HF_HUB_DISABLE_TELEMETRY"}

# Every Python process runs this first, workers too. It ends one that is about to use the network
# or to load such a library, so that even a failing test sends nothing.
GUARD = f"""
import os, sys

OPT_OUTS = {OPT_OUTS!r}

def stop(reason):
    print(reason, file=sys.stderr, flush=True)
    os._exit(1)

def watch(event, arguments):
    if event == "import" and arguments[0] in OPT_OUTS:
        if os.environ.get(OPT_OUTS[arguments[0]]) != "1":
            stop(f"{{arguments[0]}} is imported with its telemetry on")
        with open("imported.txt", "a") as file:
            print(arguments[0], os.getpid(), file=file)
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo"):
        stop(f"The network is used: {{event}} {{arguments}}")

sys.addaudithook(watch)
"""
POOLED_JOB = """
import wsdengine
from wsdengine.methods import catalogue

catalogue.settings(None, None).method.words_worth_a_pool = 0
wsdengine.annotate([(str(n), f"The dog ran to bank {n}. " * 3000) for n in range(4)], workers=2)
"""


def run_as_a_user(*arguments):
    """Without this process's environment: ONNX Runtime stays quiet wherever CI is set."""
    for folder in ("guard", "user"):
        Path(folder).mkdir(exist_ok=True)
    Path("guard/sitecustomize.py").write_text(GUARD)
    environment = {
        "HOME": str(Path("user").resolve()),
        "PYTHONPATH": str(Path("guard").resolve()),
    }
    done = subprocess.run(
        [sys.executable, *arguments], env=environment, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr


def files_of_other_programs():
    files = [path for path in Path("user").rglob("*") if path.is_file()]
    return [path for path in files if "wsdengine" not in path.parts]


def processes_that_loaded_a_model():
    return {line.split()[1] for line in Path("imported.txt").read_text().splitlines()}


def test_the_main_job_is_private(sqlite, docs):
    run_as_a_user("-m", "wsdengine", "annotate", docs, "--set", "provider=CPUExecutionProvider")
    run_as_a_user("-m", "wsdengine", "report")
    assert processes_that_loaded_a_model()
    assert files_of_other_programs() == []


def test_workers_are_private(sqlite):
    run_as_a_user("-c", POOLED_JOB)
    assert len(processes_that_loaded_a_model()) >= 2
    assert files_of_other_programs() == []
