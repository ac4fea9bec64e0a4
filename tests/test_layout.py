"""Includes and imports run one way, in the order that docs/development.md gives."""

import re

from support import ROOT

CORE = """base data simd kernels targets format features budget shortlist verify decide locate
session enrol taught follow map api bindings""".split()  # noqa: SIM905


def test_each_folder_of_the_core_includes_only_earlier_ones():
    core = ROOT / "runtime/core"
    assert {path.name for path in core.iterdir() if path.is_dir()} == set(CORE)
    backwards = [
        f"{path.relative_to(core)} includes {other}/"
        for path in core.glob("*/*")
        for other in re.findall(r'#include "(\w+)/', path.read_text("utf-8"))
        if CORE.index(other) > CORE.index(path.parent.name)
    ]
    assert not backwards


PYTHON = """placeprint.errors placeprint._core placeprint.atomic placeprint.extras
placeprint.terminal placeprint.tables placeprint.pictures placeprint.capture
placeprint.model placeprint.forest
placeprint.narrowing placeprint.matches placeprint.result placeprint.sessions placeprint.taught
placeprint.recognizer placeprint.watcher placeprint.map
placeprint.sift placeprint.training placeprint.__init__
placeprint.commands placeprint.__main__
placeprint_trainer placeprint_export placeprint_bench""".split()  # noqa: SIM905


def rank_of(module):
    return next(n for n, own in enumerate(PYTHON) if f"{module}.".startswith(f"{own}."))


def test_each_python_package_imports_only_earlier_ones():
    paths = [path for top in ROOT.glob("*/placeprint*/") for path in top.rglob("*.py")]
    paths = [path for path in paths if path.relative_to(ROOT).parts[0] not in ("build", "dist")]
    backwards = [
        f"{own} imports {other}"
        for path in paths
        for own in [".".join(path.relative_to(ROOT).with_suffix("").parts[1:])]
        for other in re.findall(
            r"^ *(?:from|import) (placeprint[._][\w.]+)", path.read_text("utf-8"), re.MULTILINE
        )
        if rank_of(other) > rank_of(own)
    ]
    assert len(paths) > 100 and not backwards
