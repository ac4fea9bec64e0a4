"""A model that was grown photo by photo, against a fresh one of the same photos."""

import math
import shutil
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np

from placeprint.commands.options import PATH
from placeprint.pictures.folders import files_by_place, photos_in
from placeprint.recognizer import Recognizer
from placeprint.terminal import say_table
from placeprint_bench.accuracy import Labelled, score_photos, summarize
from placeprint_export.exporting import export_model
from placeprint_trainer.growth import MOST_CHANGE
from placeprint_trainer.options import Options
from placeprint_trainer.parallel import Workers
from placeprint_trainer.training import train

_STRANGER_SHARE = 0.25


@click.command()
@click.argument("photos", type=PATH)
@click.argument("work", type=PATH)
@click.argument("names", nargs=-1, required=True)
def growth(photos: Path, work: Path, names: Sequence[str]) -> None:
    """Grow a model of each of the sets NAMES under PHOTOS, in the new folder WORK.

    A quarter of the places stay out as strangers. Of the rest, as many are added one photo at a
    time as training allows before it fits everything anew.
    """
    rows = [row for name in names for row in _compare(photos / name, work / name)]
    headings = "Top-1", "Named", "Of added places", "Wrong", "Strangers named"
    say_table(("Set", "Model", *headings), rows)


def _compare(folder: Path, work: Path) -> list[tuple[str, ...]]:
    files = files_by_place(folder / "train")
    shuffled = np.random.default_rng(0).permutation(sorted(files)).tolist()
    places = shuffled[int(_STRANGER_SHARE * len(files)) :]
    added = places[math.ceil(len(places) / (1 + MOST_CHANGE)) :]
    own, run, model = work / "photos", work / "run", work / "model.places"
    for place in {*places} - {*added}:
        shutil.copytree(folder / "train" / place, own / place)
    train(own, run, Options(), Workers())
    steps = []
    for place in added:
        (own / place).mkdir()
        for path in files[place]:
            shutil.copy(path, own / place)
            steps.append(train(own, run, Options(), Workers()).kept > 0)
    shown = [
        Labelled(path, path.parent.name if path.parent.name in places else None)
        for test in sorted(folder.glob("test*"))
        for path in photos_in(test)
    ]

    def row(label: str) -> tuple[str, ...]:
        export_model(run, model)
        outcomes = score_photos(Recognizer(model, math.inf), shown)[0]
        whole = summarize(outcomes, len(places))
        late = summarize([one for one in outcomes if one.place in added], len(places))
        return (
            folder.name,
            label,
            str(whole.top1),
            f"{whole.named_right} of {whole.photos}",
            f"{late.named_right} of {late.photos}",
            str(whole.named_wrong),
            f"{whole.unknown_named} of {whole.unknown_photos}",
        )

    grown = row(f"grown in {sum(steps)} of {len(steps)} steps")
    train(own, run, Options(fresh=True), Workers())
    return [grown, row("fresh")]
