"""Fitting the stock vocabulary: a model with no places, from which teaching and maps can start."""

from pathlib import Path

import click
import cv2
import numpy as np

from placeprint.atomic import write_atomically
from placeprint.commands.options import PATH
from placeprint.pictures.frames import Pixels
from placeprint.terminal import kilobytes, say
from placeprint_bench import town
from placeprint_bench.drawn import series, shots
from placeprint_trainer.parallel import single_threaded_libraries
from placeprint_trainer.run.cut import vocabulary_model
from placeprint_trainer.settings import Settings
from placeprint_trainer.views.keypoints import extract_features
from placeprint_trainer.views.textures import texture
from placeprint_trainer.vocabulary_fitting import fit_vocabulary

_SCENES = 96
_FIRST_FACADE = 2_000_000
"""Beyond those that the demo, the tests and the scorer's fit use."""


def _scene(number: int) -> Pixels:
    """Façades, clutter and exhibits in turn, each as a camera might take it."""
    rng = np.random.default_rng([number, 25])
    if number % 3 == 0:
        photo = town.photograph(_FIRST_FACADE + number, 0)
        return np.asarray(cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY))
    if number % 3 == 1:
        clutter = texture(rng, 900, 700, shapes=int(rng.integers(60, 2500)))
        return shots.careful_shot(shots.shade(clutter, rng), rng)
    kind = list(series.KINDS)[number // 3 % len(series.KINDS)]
    return shots.fair_shot(series.draw(kind, _FIRST_FACADE + number, 0), rng)


@click.command()
@click.argument("model", type=PATH)
def stock(model: Path) -> None:
    """Fit the stock vocabulary on drawn scenes, and write it to MODEL.

    MODEL is runtime/placeprint/stock.places.
    """
    settings = Settings()
    with single_threaded_libraries():
        scenes = [extract_features(_scene(n), 3, [n], settings) for n in range(_SCENES)]
        vocabulary = fit_vocabulary(scenes[:1], scenes[1:], 0, np.random.default_rng(0))
    write_atomically(model, data := vocabulary_model(vocabulary, settings))
    say(f"Wrote {model}: {kilobytes(len(data))}")
