"""What the system tells of the board, its heat and this process's memory."""

import contextlib
import os
import platform
import re
import subprocess
from pathlib import Path
from typing import Any

from placeprint import _core

_DEVICES = Path("/sys/devices/platform")


def describe_system() -> dict[str, Any]:
    processor = re.search(r"^model name\s*:\s*(.+)", _read("/proc/cpuinfo"), re.MULTILINE)
    board = _read("/proc/device-tree/model") or (
        processor[1] if processor else platform.processor()
    )
    return {
        "board": board or platform.machine(),
        "machine": platform.machine(),
        "cores": os.cpu_count(),
        "simd": _core.SIMD_PATHS[0],
        "threads": 1,
        "python": platform.python_version(),
    }


def temperature_celsius() -> float | None:
    thousandths = _read("/sys/class/thermal/thermal_zone0/temp")
    return int(thousandths) / 1000 if thousandths else None


def throttled() -> bool | None:
    """Whether the board has been slowed by heat or a weak supply since it started."""
    flags = _firmware_flags()
    return int(flags, 16) != 0 if flags else None


def _firmware_flags() -> str:
    """A Raspberry Pi's. Bits 0 to 3 are for now, and 16 to 19 for since boot."""
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        answer = subprocess.run(["vcgencmd", "get_throttled"], capture_output=True, timeout=2)
        if found := re.match(rb"throttled=(0x[0-9a-f]+)", answer.stdout):
            return found[1].decode()
    # For a user outside the video group. The bus has another name on a Pi 5 than before.
    return next((_read(str(path)) for path in _DEVICES.glob("*/*firmware/get_throttled")), "")


def _read(path: str) -> str:
    with contextlib.suppress(OSError):
        return Path(path).read_text(errors="replace").strip("\0\n ")
    return ""
