"""Running every method on one set, and drawing the figures."""

import warnings
from pathlib import Path
from typing import NamedTuple

from placeprint.atomic import write_atomically
from placeprint.errors import ImageError
from placeprint.pictures.folders import files_by_place
from placeprint_bench.accuracy import Labelled, labelled_photos
from placeprint_bench.page import png_of
from placeprint_bench.papers.experiments import Row, chin_suter, gao_lim
from placeprint_bench.papers.figures import profiles_figure, selection_figure
from placeprint_bench.papers.own_method import own_rows
from placeprint_bench.papers.photo_set import describe_photos
from placeprint_trainer.parallel import Workers, single_threaded_libraries


class Reproduction(NamedTuple):
    rows: list[Row]
    figures: list[Path]
    errors: list[str]


def reproduce_set(folder: Path, figures: Path, workers: Workers) -> Reproduction:
    if not ((folder / "train").is_dir() and (folder / "test").is_dir()):
        raise ImageError(
            f"{folder}: has no train/ and test/. "
            "Give a folder with both, each with one folder for each place."
        )
    files = files_by_place(folder / "train")
    names, errors = list(files), list[str]()
    if len(names) < 2:
        raise ImageError(
            f"{folder / 'train'}: has one place, and the papers' methods tell places apart. "
            "Add another."
        )
    tested = [photo for photo in labelled_photos(folder / "test", None, names) if photo.place]
    if not tested:
        raise ImageError(f"{folder / 'test'}: holds no photos of the places in train. Add some.")
    figures.mkdir(parents=True, exist_ok=True)
    with single_threaded_libraries():
        train = describe_photos(
            [Labelled(p, name) for name in names for p in files[name]], names, errors, workers
        )
        test = describe_photos(tested, names, errors, workers)
        if lacking := [name for place, name in enumerate(names) if place not in train.labels]:
            raise ImageError(
                f"{folder / 'train' / lacking[0]}: has no usable photo. "
                "Add one, or remove the folder."
            )
        if not test.descriptors:
            raise ImageError(f"{folder / 'test'}: has no usable photo. Add some.")
        first = chin_suter(train, test, len(names), workers)
        rows = [
            *first.rows,
            *gao_lim(train, test, len(names), workers),
            *own_rows(folder / "train", tested, workers),
        ]

    drawn = {
        "profiles": profiles_figure(first.profiles, train.labels, names),
        "selection": selection_figure(rows),
    }
    paths = [figures / f"{folder.resolve().name}-{kind}.png" for kind in drawn]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a name in a script that the font lacks
        for path, figure in zip(paths, drawn.values(), strict=True):
            write_atomically(path, png_of(figure))
    return Reproduction(rows, paths, errors)
