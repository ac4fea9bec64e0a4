"""The instructions that a frame takes on each processor, counted under QEMU. They are no times."""

import collections
import subprocess
from pathlib import Path

import click
import numpy as np
from PIL import Image

from placeprint.commands.options import PATH
from placeprint.pictures.folders import photos_in
from placeprint.terminal import say_table
from placeprint_bench.accuracy import Labelled
from placeprint_bench.latency import decode_queries

_PROCESSORS = {
    "AVX2": ("x86_64", "max"),
    "NEON": ("aarch64", "cortex-a72"),
    "NEON with dot products": ("aarch64", "cortex-a76"),
    "ARMv7, NEON": ("arm", "cortex-a7"),
    "ARMv7, plain C++": ("arm", "cortex-a9,neon=off"),
}
_PARTS = {
    "Pyramid and extrema": ("6detect", "enter_row", "4blur"),
    "Descriptors": ("describe", "sample_", "7project"),
    "Distances": ("Descent", "6search", "9distances", "4Leaf", "7measure"),
}
"""Pieces of the functions' mangled names."""
_FRAMES = 9


@click.command()
@click.argument("model", type=PATH)
@click.argument("photos", type=PATH)
@click.argument("work", type=PATH)
def instructions(model: Path, photos: Path, work: Path) -> None:
    """With MODEL on the first PHOTOS, building in WORK. Run it from the source, on x86-64."""
    work.mkdir(parents=True, exist_ok=True)
    plugin, source = work / "count.so", Path(__file__).with_name("count_instructions.c")
    subprocess.run(["gcc", "-O2", "-shared", "-fPIC", source, "-o", plugin], check=True)
    queries, _ = decode_queries(Labelled(path, None) for path in photos_in(photos)[:_FRAMES])
    # A frame that is too small to look at shows what starting takes.
    for number, pixels in enumerate([np.zeros((1, 1), np.uint8), *(q.pixels for q in queries)]):
        Image.fromarray(pixels).save(work / f"{number}.pgm")
    rows = []
    for name, (machine, processor) in _PROCESSORS.items():
        program = _built(machine, work / machine)
        emulator = [f"qemu-{machine}", "-cpu", processor, "-plugin", str(plugin.resolve())]
        start, *frames = (
            _counted([*emulator, program, model, work / f"{number}.pgm"])
            for number in range(len(queries) + 1)
        )
        median = sorted((counts - start for counts in frames), key=lambda counts: counts.total())
        counts = median[len(median) // 2]
        rows.append(
            (name, *(f"{n / 1e6:.1f}" for n in (counts.total(), *(counts[p] for p in _PARTS))))
        )
    say_table(("Millions, in the median frame", "All", *_PARTS), rows)


def _built(machine: str, folder: Path) -> Path:
    target = "arm-linux-gnueabihf" if machine == "arm" else f"{machine}-linux-gnu"
    options = {
        "BUILD_TYPE": "Release",
        "SYSTEM_NAME": "Linux",
        "C_COMPILER": f"{target}-gcc",
        "CXX_COMPILER": f"{target}-g++",
        "EXE_LINKER_FLAGS": "-static",
    }
    defines = [f"-DCMAKE_{name}={value}" for name, value in options.items()]
    subprocess.check_output(["cmake", "-S", "runtime/c", "-B", folder, *defines])
    subprocess.check_output(
        ["cmake", "--build", folder, "-j", "2", "--target", "placeprint_recognize"]
    )
    return folder / "recognize"


def _counted(command: list[str | Path]) -> collections.Counter[str]:
    counts = collections.Counter[str]()
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    for function, count in map(str.split, lines):
        parts = (part for part, marks in _PARTS.items() if any(m in function for m in marks))
        counts[next(parts, "")] += int(count)
    return counts
