"""Steps that several test files take."""

import json
import math
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from placeprint import Recognizer, _core
from placeprint_bench import town
from placeprint_export.exporting import export_model
from placeprint_trainer.options import Options
from placeprint_trainer.parallel import Workers
from placeprint_trainer.training import train
from placeprint_trainer.views.textures import texture

ROOT = Path(__file__).parents[1]


def train_model(photos, folder, threads=-1, **options):
    """Train into folder/run and export folder/model.places. Returns the report."""
    report = train(photos, folder / "run", Options(**options), Workers(threads=threads))
    export_model(folder / "run", folder / "model.places")
    return report


def load(folder):
    return Recognizer(folder / "model.places", math.inf)


def write_places(folder, pictures):
    """One folder for each name, holding its picture or list of pictures."""
    for name, own in pictures.items():
        for number, pixels in enumerate(own if isinstance(own, list) else [own]):
            town.save_photo(folder / name / f"{number}.jpg", pixels)
    return folder


def cli(*arguments, python=sys.executable, **options):
    command = [python, "-m", "placeprint", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def json_lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def assert_refused(done, *words, status=1):
    """One line that holds all the words, and no traceback."""
    lines = [line for line in done.stderr.splitlines() if "━" not in line and line.strip()]
    assert done.returncode == status, done.stderr
    assert len(lines) == 1, done.stderr
    assert all(str(word) in lines[0] for word in words), lines[0]


def grey(pixels):
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def painting(number):
    return np.dstack([texture(np.random.default_rng(number), 640, 480, 900)] * 3)


def write_video(path, frames, rate=10):
    height, width = frames[0].shape[:2]
    path.parent.mkdir(parents=True, exist_ok=True)
    codec = cv2.VideoWriter.fourcc(*("MJPG" if path.suffix == ".avi" else "mp4v"))
    writer = cv2.VideoWriter(str(path), codec, rate, (width, height))
    for frame in frames:
        writer.write(np.ascontiguousarray(frame[:, :, ::-1]))
    writer.release()
    return path


def write_turned_video(path, frames, turns):
    """Stored on its side, with the matrix that tells a player to turn it clockwise again."""
    data = bytearray(write_video(path, [np.rot90(frame, turns) for frame in frames]).read_bytes())
    cos, sin = [(1, 0), (0, 1), (-1, 0), (0, -1)][turns]
    matrix = (n << 16 for n in (cos, sin, 0, -sin, cos))
    struct.pack_into(">5i", data, data.rindex(b"tkhd") + 44, *matrix)
    path.write_bytes(data)
    return path


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def ffmpeg(output, *arguments):
    """Each string is split into words, and each path is one."""
    words = [word for a in arguments for word in (a.split() if isinstance(a, str) else [a])]
    subprocess.run([program("ffmpeg"), "-nostdin", "-v", "error", "-y", *words, output], check=True)
    return output


def to_length(vectors):
    """Rows at the length of a projected descriptor."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.rint(vectors * (_core.LENGTH / lengths)).astype(np.int8)
