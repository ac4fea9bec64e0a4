"""From a new process to its first answer, beside a process that only imports the libraries."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from placeprint.pictures.frames import Pixels

BARE = "import numpy, onnxruntime" if find_spec("onnxruntime") else "import numpy"
# Linux's getrusage would report the parent's peak, which a child inherits.
_ANSWER = """
import os, sys, numpy, placeprint
placeprint.Recognizer(sys.argv[1]).recognize(numpy.load(sys.argv[2]))
if os.path.exists("/proc/self/status"):
    print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


class ColdStart(NamedTuple):
    """Medians over several processes, each timed from its start to its end."""

    ms: float
    bare_import_ms: float
    peak_memory_mb: float | None


def timed_process(arguments: list[str]) -> tuple[float, str]:
    environment = {**os.environ, "ORT_DISABLE_TELEMETRY": "1"}
    start = time.perf_counter()
    done = subprocess.run(arguments, env=environment, stdout=subprocess.PIPE, text=True, check=True)
    return 1000 * (time.perf_counter() - start), done.stdout


def measure_cold_start(model: Path, frame: Pixels, runs: int = 5) -> ColdStart:
    with tempfile.TemporaryDirectory() as scratch:
        np.save(Path(scratch, "frame.npy"), frame)
        answer = [sys.executable, "-P", "-c", _ANSWER, str(model), str(Path(scratch, "frame.npy"))]
        pairs = [
            (timed_process(answer), timed_process([sys.executable, "-P", "-c", BARE]))
            for _ in range(runs)
        ]
    peak = pairs[-1][0][1].strip()
    ours, bare = (statistics.median(pair[i][0] for pair in pairs) for i in (0, 1))
    return ColdStart(ours, bare, int(peak) * 1024 / 1e6 if peak else None)
