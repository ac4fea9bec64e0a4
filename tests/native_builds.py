"""Builds of the C library with its test programs. They are kept in build/tests between runs."""

import functools
import os
import platform
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from filelock import FileLock

from support import ROOT, program

_SANITIZERS = (
    "-O1 -g1 -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all "
    "-fsanitize=address,undefined,float-cast-overflow"
)
_WINE = {
    # Not in build/: it links to the whole disk, and packing the sdist follows links.
    "WINEPREFIX": str(Path(tempfile.gettempdir(), "placeprint-tests-wine")),
    "WINEDEBUG": "-all",
    # Or a new prefix offers to download .NET and a browser, and adds to the user's menus.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
    "WINEPATH": str(ROOT / "build/tests/windows/c"),
}


@dataclass(frozen=True)
class Build:
    folder: Path
    emulator: tuple[str, ...] = ()
    ending: str = ""
    environment: dict = field(default_factory=dict)

    def command(self, name, *arguments):
        return [*self.emulator, self.folder / (name + self.ending), *map(str, arguments)]

    def run(self, name, *arguments):
        command, environment = self.command(name, *arguments), os.environ | self.environment
        return subprocess.run(command, capture_output=True, encoding="utf-8", env=environment)

    def lines(self, name, *arguments):
        done = self.run(name, *arguments)
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr
        return done.stdout.splitlines()


def _gcc(target, system="Linux"):
    return {
        "CMAKE_SYSTEM_NAME": system,
        "CMAKE_C_COMPILER": program(f"{target}-gcc"),
        "CMAKE_CXX_COMPILER": program(f"{target}-g++"),
        "CMAKE_EXE_LINKER_FLAGS": "-static",
    }


def _zig(folder, target, system="Linux"):
    """Zig is Clang with libc++, and with the headers of other systems."""
    zig = Path(pytest.importorskip("ziglang").__file__).with_name("zig")
    tools = {
        "C_COMPILER": f"cc -target {target}",
        "CXX_COMPILER": f"c++ -target {target}",
        "AR": "ar",
        "RANLIB": "ranlib",
    }
    for name, words in tools.items():
        (folder / name).write_text(f'#!/bin/sh\nexec "{zig}" {words} "$@"\n')
        (folder / name).chmod(0o755)
    return {f"CMAKE_{name}": folder / name for name in tools} | {
        "CMAKE_SYSTEM_NAME": system,
        "CMAKE_DISABLE_PRECOMPILE_HEADERS": "ON",
    }


def _recipe(kind, folder):
    """CMake's options, and how the programs are run."""
    match kind:
        case "native":
            return {}, Build(folder)
        case "sanitized":
            if platform.system() != "Linux":
                pytest.skip("the sanitizer flags are for Linux")
            flags = dict.fromkeys(["CMAKE_C_FLAGS", "CMAKE_CXX_FLAGS"], _SANITIZERS)
            return flags | {"CMAKE_BUILD_TYPE": ""}, Build(folder)
        case "aarch64":
            return _gcc("aarch64-linux-gnu"), Build(folder, qemu("aarch64", "cortex-a53"))
        case "armv7":
            return _gcc("arm-linux-gnueabihf"), Build(folder, qemu("arm", "cortex-a7"))
        case "windows":
            options = _gcc("x86_64-w64-mingw32", "Windows")
            return options, Build(folder, (program("wine"),), ".exe", _WINE)
        case "clang":
            return _zig(folder, "x86_64-linux-gnu"), Build(folder)
        case "clang-aarch64":
            options = _zig(folder, "aarch64-linux-musl")
            return options, Build(folder, qemu("aarch64", "cortex-a76"))
        case "macos":
            options = _zig(folder, "aarch64-macos.13.0", "Darwin")
            return options | {"CMAKE_INSTALL_NAME_TOOL": program("true")}, Build(folder)


def qemu(machine, processor):
    return program(f"qemu-{machine}"), "-cpu", processor


@functools.cache
def built(kind):
    folder, cmake = ROOT / "build/tests" / kind, program("cmake")
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "building.lock"):  # tests run in several processes
        own, build = _recipe(kind, folder)
        options = {"CMAKE_BUILD_TYPE": "Release", "PLACEPRINT_WERROR": "ON"} | own
        defines = [f"-D{key}={value}" for key, value in options.items()]
        subprocess.run(
            [cmake, "-S", ROOT / "tests/core/native", "-B", folder, *defines], check=True
        )
        subprocess.run([cmake, "--build", folder, "--parallel", "2"], check=True)
    return build
