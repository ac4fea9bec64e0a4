"""The C library as its users get it: installed, linked from plain C, and its example."""

import os
import re
import subprocess

import cv2
import numpy as np
import pytest

from native_builds import built
from support import ROOT, assert_refused, program

EXAMPLE = ROOT / "runtime/c/recognize.c"


def output(*command, **environment):
    return subprocess.check_output(command, encoding="utf-8", env=os.environ | environment)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed in one folder and then moved, so that no path can be built in."""
    folder = tmp_path_factory.mktemp("installed")
    output("cmake", "--install", built("native").folder / "c", "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def cases(reference):
    return reference["format-1"]


@pytest.fixture(scope="module")
def declared():
    header = (ROOT / "runtime/core/placeprint.h").read_text()
    return sorted(re.findall(r"^PP_API [^(]*\b(pp_\w+)\(", header, re.M))


def test_the_dll_exports_the_header_s_functions_and_needs_only_windows(declared):
    folder, dump = built("windows").folder / "c", program("x86_64-w64-mingw32-objdump")
    tables = output(dump, "-p", folder / "placeprint.dll")
    assert sorted(re.findall(r"^\t\[ *\d+\] (\w+)$", tables, re.M)) == declared
    assert sorted(re.findall(r"DLL Name: (.+)", tables)) == ["KERNEL32.dll", "msvcrt.dll"]
    assert "pp_recognize" not in output(dump, "-p", folder / "recognize.exe")


@pytest.mark.clang
def test_it_builds_for_apple_silicon():
    """Nothing here can run it."""
    folder, arm64_code = built("macos").folder / "c", bytes.fromhex("cffaedfe 0c000001")
    for name in "libplaceprint.dylib", "recognize":
        assert (folder / name).read_bytes().startswith(arm64_code)
    assert b"neon-dot" in (folder / "libplaceprint.dylib").read_bytes()


def test_the_shared_library_exports_the_header_s_functions_and_no_more(prefix, declared):
    (library,) = prefix.rglob("libplaceprint.so")
    symbols = output("nm", "-D", "--defined-only", "--format=just-symbols", library).split()
    assert sorted(symbols) == declared


def test_a_c_project_finds_both_libraries_with_cmake(prefix, cases, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.18)\nproject(app C)\nfind_package(placeprint REQUIRED)\n"
        "foreach(kind static shared)\n"
        f'  add_executable(${{kind}} "{EXAMPLE}")\n'
        "  target_link_libraries(${kind} placeprint::${kind})\n"
        "endforeach()\n"
    )
    output("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    output("cmake", "--build", tmp_path / "build")
    for kind in ("static", "shared"):
        assert output(tmp_path / "build" / kind, cases.model, cases.frames[0]) == "Elm Bakery\n"


@pytest.mark.parametrize("static", [[], ["--static"]])
def test_a_c_compiler_links_it_with_pkg_config(prefix, cases, tmp_path, static):
    (found,) = prefix.rglob("pkgconfig")
    query = program("pkg-config"), "--cflags", "--libs", *static, "placeprint"
    flags = output(*query, PKG_CONFIG_PATH=str(found)).split()
    output("cc", "-std=c99", EXAMPLE, *flags, *static, "-o", tmp_path / "app")
    search = "" if static else str(found.parent)
    named = output(tmp_path / "app", cases.model, cases.frames[0], LD_LIBRARY_PATH=search)
    assert named == "Elm Bakery\n"


def test_the_example_is_small_and_prints_a_name_or_an_empty_line(cases):
    build = built("native")
    assert (build.folder / "c/recognize").stat().st_size <= 1_000_000
    for frame, answer in zip(cases.frames, cases.answers, strict=True):
        assert build.lines("c/recognize", cases.model, frame) == [answer["place"] or ""]


@pytest.mark.parametrize(
    ("header", "white"),
    [
        ("P5\n# made by hand\n{} {}\n# 7 7\n255\n", 255),
        ("P5\r\n{}#width\n\t{}\r\n63\n", 63),
        ("P5 {} {} 1023 ", 1023),
        ("P5 {} {} 65535\n", 65535),
    ],
)
def test_the_example_reads_comments_and_any_depth(cases, tmp_path, header, white):
    pixels = cv2.imread(str(cases.frames[0]), cv2.IMREAD_GRAYSCALE)
    values = np.rint(pixels / 255 * white).astype(">u2" if white > 255 else "u1")
    path = tmp_path / "a.pgm"
    path.write_bytes(header.format(*pixels.shape[::-1]).encode() + values.tobytes())
    assert built("sanitized").lines("c/recognize", cases.model, path) == ["Elm Bakery"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"P2 1 1 255 0", "binary PGM"),
        (b"\xff\xd8\xff", "binary PGM"),
        (b"P5 # no end", "header"),
        (b"P5 -4 4 255\n", "header"),
        (b"P5 99999999999 1 255\n", "header"),
        (b"P5 1 1 0\n0", "header"),
        (b"P5 4 4 255\n123", "cut short"),
        (b"P5 1 1 9\n~", "maximum"),
    ],
)
def test_the_example_refuses_what_is_no_pgm(cases, tmp_path, content, cause):
    (tmp_path / "a.pgm").write_bytes(content)
    assert_refused(built("native").run("c/recognize", cases.model, tmp_path / "a.pgm"), cause)


def test_the_example_names_a_wrong_argument(cases, tmp_path):
    def run(*arguments):
        return built("native").run("c/recognize", *arguments)

    assert_refused(run(), "Usage", status=2)
    assert_refused(run(cases.frames[0], cases.model), cases.frames[0], "not a placeprint model")
    assert_refused(run(tmp_path, cases.frames[0]), "directory")
    assert_refused(run(cases.model, tmp_path / "none.pgm"), "none.pgm", "No such file")
