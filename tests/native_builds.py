"""Builds of the C library with its test programs. They are kept in build/tests between runs."""

import functools
import platform
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from filelock import FileLock

from support import ROOT, program

_SANITIZERS = (
    "-O1 -g1 -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all "
    "-fsanitize=address,undefined,float-cast-overflow"
)
_ARM = {
    "aarch64": ("aarch64-linux-gnu", "qemu-aarch64", "cortex-a53"),
    "armv7": ("arm-linux-gnueabihf", "qemu-arm", "cortex-a7"),
}


@dataclass(frozen=True)
class Build:
    folder: Path
    emulator: tuple[str, ...] = ()

    def command(self, name, *arguments):
        return [*self.emulator, self.folder / name, *map(str, arguments)]

    def run(self, name, *arguments):
        return subprocess.run(self.command(name, *arguments), capture_output=True, encoding="utf-8")

    def lines(self, name, *arguments):
        done = self.run(name, *arguments)
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr
        return done.stdout.splitlines()


@functools.cache
def built(kind):
    """`kind` is native, sanitized, aarch64 or armv7."""
    options, emulator = {"CMAKE_BUILD_TYPE": "Release"}, ()
    if kind == "sanitized":
        if platform.system() != "Linux":
            pytest.skip("the sanitizer flags are for Linux")
        options = {"CMAKE_C_FLAGS": _SANITIZERS, "CMAKE_CXX_FLAGS": _SANITIZERS}
    elif kind != "native":
        target, qemu, processor = _ARM[kind]
        emulator = program(qemu), "-cpu", processor
        options |= {
            "CMAKE_SYSTEM_NAME": "Linux",
            "CMAKE_C_COMPILER": program(f"{target}-gcc"),
            "CMAKE_CXX_COMPILER": program(f"{target}-g++"),
            "CMAKE_EXE_LINKER_FLAGS": "-static",
        }
    folder, cmake = ROOT / "build/tests" / kind, program("cmake")
    defines = [f"-D{key}={value}" for key, value in (options | {"PLACEPRINT_WERROR": "ON"}).items()]
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "building.lock"):  # tests run in several processes
        subprocess.run(
            [cmake, "-S", ROOT / "tests/core/native", "-B", folder, *defines], check=True
        )
        subprocess.run([cmake, "--build", folder, "--parallel", "2"], check=True)
    return Build(folder, emulator)
