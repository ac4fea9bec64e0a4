"""Runs runtime/web/test/teaching.test.js, with what Python makes of the same lessons."""

import json
import shutil

from node_runner import need_web_tools, run_node
from placeprint_bench.town import facade, photograph
from placeprint_export.site import WEB_FILES
from support import ROOT, grey


def test_node_and_chromium_teach_as_python_does(pupil, own, tmp_path):
    need_web_tools()
    for name in "placeprint.js", "worker.js", "core.wasm":
        shutil.copy(ROOT / "build/npm" / name, tmp_path)
    (tmp_path / "site").mkdir()
    for name in "worker.js", "core.wasm":
        shutil.copy(WEB_FILES / name, tmp_path / "site")
    frames = {"dock": grey(facade(20)), "view": grey(photograph(20, 0))}
    for name, pixels in frames.items():
        (tmp_path / f"{name}.grey").write_bytes(pixels.tobytes())
    learned = [
        pupil.teach(name, frames["dock"], {"location": [latitude, 18]}).to_dict()
        for name, latitude in (("north ö", 59.4), ("south", 59.3))
    ]
    found = pupil.recognize(frames["view"], near=(59.3, 18)).to_dict()
    assert found["place"] == "south"
    expected = {"learned": learned, "candidates": found["candidates"]}
    (tmp_path / "expected.json").write_text(json.dumps(expected))
    own.rename(tmp_path / "python.own")
    run_node("teaching.test.js", SITE=tmp_path)
