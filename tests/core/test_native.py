"""The core's own test program: under the sanitizers, and on ARM with the same answers."""

import platform
import shutil
import subprocess
from pathlib import Path

import pytest


def needs(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"not installed: {', '.join(missing)}")


def build(folder, *options):
    needs("cmake")
    source = Path(__file__).parent / "native"
    subprocess.run(
        ["cmake", "-S", source, "-B", folder, "-DPLACEPRINT_WERROR=ON", *options], check=True
    )
    subprocess.run(["cmake", "--build", folder, "--parallel", "2"], check=True)
    return folder / "selftest"


def digests(*command):
    """For each form of the SIMD layer, the digest of each stage."""
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    forms = {}
    for form, stage, digest in map(str.split, done.stdout.splitlines()):
        forms.setdefault(form, {})[stage] = digest
    return forms


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build(tmp_path_factory.mktemp("plain"), "-DCMAKE_BUILD_TYPE=Release")


@pytest.fixture(scope="module")
def expected(program):
    stages = digests(program)["portable"]
    assert len(set(stages.values())) == 5
    return stages


def test_every_form_here_agrees_under_the_sanitizers(tmp_path, expected):
    if platform.system() != "Linux":
        pytest.skip("the sanitizer flags are for Linux")
    flags = "-O1 -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all "
    flags += "-fsanitize=address,undefined,float-cast-overflow"
    forms = digests(build(tmp_path, f"-DCMAKE_CXX_FLAGS={flags}"))
    assert forms == dict.fromkeys(forms, expected) and "portable" in forms


def test_neon_on_a_cortex_a53_gives_the_same_answers(tmp_path, expected):
    needs("aarch64-linux-gnu-g++", "qemu-aarch64")
    cross = [
        "-DCMAKE_SYSTEM_NAME=Linux",
        "-DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++",
        "-DCMAKE_EXE_LINKER_FLAGS=-static",
    ]
    program = build(tmp_path, "-DCMAKE_BUILD_TYPE=Release", *cross)
    assert digests("qemu-aarch64", "-cpu", "cortex-a53", program) == {
        "neon": expected,
        "portable": expected,
    }


def test_a_processor_without_avx2_takes_the_portable_form(program, expected):
    needs("qemu-x86_64")
    if platform.machine() != "x86_64":
        pytest.skip("needs an x86-64 build")
    assert digests("qemu-x86_64", "-cpu", "Nehalem", program) == {"portable": expected}
