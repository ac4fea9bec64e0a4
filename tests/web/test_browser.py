"""Makes what the library's tests in runtime/web/test need, and runs them."""

import json
import zlib
from dataclasses import asdict, replace

import numpy as np
import pytest
from placeprint.decision import Verdict, decide
from placeprint.model_file import encode_model
from placeprint.plan import Source, Stages, plan_frame, plan_second_pass
from placeprint.shortlist import Shortlist
from placeprint.steady import Steadier

from node_runner import run_node
from placeprint import ModelError, Recognizer, Result
from placeprint_bench.accuracy import labelled_photos
from placeprint_bench.latency import decode_queries
from placeprint_bench.measurements.web import write_cases
from placeprint_export.site import write_site
from placeprint_trainer.settings import Settings
from support import load


def write_refused_models(site, model):
    data, arrays = encode_model(model), model.arrays

    def changed(**own):
        return encode_model(replace(model, arrays=replace(arrays, **own)))

    def trees(onnx):
        return changed(trees=np.frombuffer(zlib.compress(onnx), np.uint8))

    files = {
        "cut short": data[:-1],
        "checksum": data[:-1] + bytes([data[-1] ^ 1]),
        "newer": data.replace(b'format\\":1', b'format\\":2'),
        "not a placeprint model": b"<html>Not found</html>",
        "missing dimension": changed(library_splits=arrays.library_splits + np.int8(48)),
        "missing photo": changed(keypoint_photos=arrays.keypoint_photos + np.uint8(200)),
        "divide up the signatures": changed(place_signatures=arrays.place_signatures[::-1]),
        "their limit": trees(bytes(10**7)),
        "not one ensemble": trees(b"\x08\x08"),
        "margin is out of range": encode_model(
            replace(model, settings=replace(model.settings, margin=-1))
        ),
    }
    for number, (cause, content) in enumerate(files.items()):
        (site / f"{number}.places").write_bytes(content)
        with pytest.raises(ModelError, match=cause):
            Recognizer(site / f"{number}.places")
    (site / "refused.json").write_text(
        json.dumps({f"{n}.places": cause for n, cause in enumerate(files)})
    )


def check_library(folder, test, unknown, site):
    recognizer = load(folder)
    write_site(folder / "model.places", site)
    queries, _ = decode_queries(labelled_photos(test, unknown, recognizer.places))
    write_cases(
        site, recognizer, [*(query.pixels for query in queries), np.zeros((99, 77), np.uint8)]
    )
    write_refused_models(site, recognizer.model)
    run_node("library.test.js", SITE=site)


def test_the_library_on_the_town(town_folder, tmp_path):
    check_library(town_folder, town_folder / "test", town_folder / "unknown", tmp_path)


def test_the_library_on_stockholm(photos, trained, tmp_path):
    check_library(trained("stockholm"), photos / "stockholm/test", photos / "unknown", tmp_path)


def as_json(value):
    if hasattr(value, "_asdict"):
        return {name: as_json(part) for name, part in value._asdict().items()}
    if isinstance(value, list | tuple):
        return [as_json(part) for part in value]
    return asdict(value) if isinstance(value, Settings) else value


def test_the_repeated_functions_agree_with_python(tmp_path):
    rng, settings, steadier = np.random.default_rng(0), Settings(), Steadier(4)
    cases = {"planFrame": [], "planSecondPass": [], "decide": [], "steadier": []}

    def add(name, function, *given):
        cases[name].append(as_json([given, function(*given)]))

    def verdict(place):
        x, half = rng.uniform((0, 30), (640, 300)).tolist()
        outline = x - half, 0, x + half, 0, x + half, 480, x - half, 480
        return Verdict(
            place,
            float(rng.choice([0, 3, 7, 20]) * rng.uniform(1, 2)),
            (x, 240),
            (half / 2, 99),
            outline,
            [],
        )

    for second in range(400):
        costs = Stages(*(rng.uniform(0.5, 2, 5) * (2e-7, 4e-6, 1.6e-3, 9e-4, 3e-4)).tolist())
        source, places, ms = (
            Source(*rng.integers(1, (3000, 3000, 5)).tolist()),
            int(rng.integers(1, 999)),
            rng.uniform(0, 9),
        )
        add("planFrame", plan_frame, source, places, settings, costs, ms)
        add("planSecondPass", plan_second_pass, int(rng.integers(400)), places, settings, costs, ms)
        shortlist = Shortlist(list(range(5)), sorted(rng.random(5).tolist(), reverse=True))
        add(
            "decide",
            decide,
            [verdict(p) for p in range(rng.integers(1, 6))],
            shortlist,
            (640, 480),
            settings,
            0.9,
        )
        place = [None, None, "a", "b"][rng.integers(4)]
        cases["steadier"].append(
            [place, steadier.update(Result(place, "matched"), second), steadier.place]
        )
    assert {expected["reason"] for _, expected in cases["decide"]} == {
        "matched",
        "unknown",
        "ambiguous",
    }
    (tmp_path / "cases.json").write_text(json.dumps(cases))
    run_node("functions.test.js", CASES=tmp_path / "cases.json")
