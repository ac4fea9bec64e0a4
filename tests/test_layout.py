"""Includes and imports run one way, in the order that docs/development.md gives."""

import re

from support import ROOT

CORE = """base data simd kernels targets format features budget shortlist verify decide locate
session enrol taught follow api bindings""".split()  # noqa: SIM905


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
