"""Training and exporting as a user would, with what that cost."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    peak_gb: float
    processor_seconds: float


def run_placeprint(*arguments: str | Path) -> Cost:
    """Linux only, since others count peak memory in another unit."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "placeprint", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    seconds = time.perf_counter() - start
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e9, usage.ru_utime + usage.ru_stime)


def train_and_export(photos: Path, run: Path, model: Path, *options: str) -> Cost:
    costs = (
        run_placeprint("train", photos, "-o", run, "--fresh", *options),
        run_placeprint("export", run, "-o", model),
    )
    seconds, peaks, processor = zip(*costs, strict=True)
    return Cost(sum(seconds), max(peaks), sum(processor))
