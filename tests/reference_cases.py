"""Turns reference_cases.toml into files, with Python's answers for the others to be held to."""

import json
import math
import shutil
import tomllib
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from placeprint import Recognizer
from placeprint_bench import town
from placeprint_trainer.options import Ranking
from support import ROOT, grey, train_model

FORMAT_1 = ROOT / "tests/fixtures/format-1"
STATED = tomllib.loads((ROOT / "tests/reference_cases.toml").read_text("utf-8"))
_CHANGES = {
    None: lambda pixels: pixels,
    "turned": np.rot90,
    "mirrored": np.fliplr,
    "large": lambda pixels: cv2.resize(pixels, (3001, 2251), interpolation=cv2.INTER_CUBIC),
    "blank": lambda pixels: np.full((99, 77), 128, np.uint8),
}


@dataclass
class Cases:
    model: Path
    places: list[str]
    frames: list[Path]
    """Binary PGMs."""
    answers: list[dict]
    """Every field but the timings, as JSON has them."""


def write_pgm(path, pixels):
    path.write_bytes(b"P5 %d %d 255\n" % pixels.shape[::-1] + pixels.tobytes())
    return path


def frame_of(case):
    if "picture" in case:
        pixels = cv2.imread(str(FORMAT_1 / case["picture"]), cv2.IMREAD_GRAYSCALE)
    else:
        pixels = grey(town.photograph(*case["photograph"]))
    return np.ascontiguousarray(_CHANGES[case.get("change")](pixels))


def write_cases(folder, name, model, frames):
    """Adds them to the folder's cases.json, which JavaScript reads."""
    recognizer = Recognizer(model, math.inf)
    cases = Cases(shutil.copyfile(model, folder / f"{name}.places"), recognizer.places, [], [])
    listed = []
    for number, pixels in enumerate(frames):
        result = recognizer.recognize(pixels)
        answer = result.to_dict() | {"inlier_points": result.inlier_points.tolist()}
        stages = list(answer.pop("timings_ms"))
        cases.frames.append(write_pgm(folder / f"{name}-{number}.pgm", pixels))
        cases.answers.append(json.loads(json.dumps(answer)))
        size = {"width": pixels.shape[1], "height": pixels.shape[0]}
        listed.append({"file": cases.frames[-1].name, **size, "answer": answer, "stages": stages})
    index = folder / "cases.json"
    earlier = json.loads(index.read_text()) if index.exists() else {}
    index.write_text(json.dumps(earlier | {cases.model.name: listed}))
    return cases


def write_reference(folder, town_folder):
    """The cases of each model, by its name."""
    train_model(town_folder / "train", folder / "by-trees", shortlist=Ranking.TREES)
    models = {
        "town": town_folder / "model.places",
        "trees": folder / "by-trees/model.places",
        "format-1": FORMAT_1 / "synthetic.places",
    }
    return {
        name: write_cases(folder, name, models[name], map(frame_of, cases))
        for name, cases in STATED.items()
    }
