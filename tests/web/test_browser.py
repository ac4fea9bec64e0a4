"""Makes what the JavaScript library's tests in runtime/web/test need, and runs them."""

import json
import random
import shutil
import subprocess
import zlib

import pytest

from damaged_models import Parts
from node_runner import run_node
from placeprint import ModelError, Recognizer, Result, Watcher
from placeprint_bench.accuracy import labelled_photos
from placeprint_bench.latency import decode_queries
from reference_cases import write_cases
from support import ROOT, load


def write_refused_models(folder, data):
    parts = Parts(data)
    files = {
        "cut short": data[:-1],
        "checksum": data[:-1] + bytes([data[-1] ^ 1]),
        "newer": data.replace(b'format\\":3', b'format\\":9'),
        "not a placeprint model": b"<html>Not found</html>",
        "their limit": parts.rebuilt(trees=zlib.compress(bytes(10**7))),
        "not one ensemble": parts.rebuilt(trees=zlib.compress(b"\x08\x08")),
    }
    for number, (cause, content) in enumerate(files.items()):
        (folder / f"{number}.places").write_bytes(content)
        with pytest.raises(ModelError, match=cause):
            Recognizer(folder / f"{number}.places")
    listed = {f"{number}.places": cause for number, cause in enumerate(files)}
    (folder / "refused.json").write_text(json.dumps(listed))


def install_package(folder):
    """Packed and installed as a user's is, with its plain files also copied out for a page."""

    def npm(*arguments):
        return subprocess.check_output(["npm", "--silent", *arguments], cwd=folder, text=True)

    (folder / "package.json").write_text('{"type": "module"}')
    packed = npm("pack", ROOT / "build/npm").strip()
    npm("install", "--offline", "--no-audit", "--no-fund", f"./{packed}")
    for name in ("placeprint.js", "worker.js", "core.wasm"):
        shutil.copy(folder / "node_modules/placeprint" / name, folder)


@pytest.fixture(scope="module")
def project(reference):
    folder = reference["trees"].model.parent
    write_refused_models(folder, reference["trees"].model.read_bytes())
    return folder


@pytest.mark.parametrize("script", ["library.test.js", "package.test.js"])
def test_the_library_in_chromium_and_the_package_in_node(project, script):
    install_package(project)
    run_node(script, SITE=project)


def test_a_browser_s_pictures_reach_the_engine_as_they_look():
    run_node("pixels.test.js")


def test_node_gives_python_s_answers_on_stockholm(photos, trained, tmp_path):
    folder = trained("stockholm")
    listed = labelled_photos(photos / "stockholm/test", photos / "unknown", load(folder).places)
    frames = [query.pixels for query in decode_queries(listed)[0]]
    write_cases(tmp_path, "town", folder / "model.places", frames)
    install_package(tmp_path)
    run_node("package.test.js", "--test-name-pattern=Python's answer", SITE=tmp_path)


def test_the_steadier_holds_a_name_as_the_engine_does(recognizer, tmp_path):
    rng, watcher, cases = random.Random(0), Watcher(recognizer, 2), []
    for second in range(400):
        place = rng.choice([None, None, None, *recognizer.places[:2]])
        seen = watcher.update(Result(place, "matched"), second)
        cases.append([place, seen.changed, seen.place])
    (tmp_path / "cases.json").write_text(json.dumps(cases))
    run_node("functions.test.js", CASES=tmp_path / "cases.json")
