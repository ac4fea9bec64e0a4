"""`placeprint demo`"""

import contextlib
import math
import shutil
import statistics
import tempfile
from pathlib import Path

import click

from placeprint.commands.options import (
    PATH,
)
from placeprint.commands.recognize import in_words
from placeprint.errors import WriteError
from placeprint.recognizer import Recognizer
from placeprint.terminal import kilobytes, say, say_table, shell_word

_PLACES, _VIEWS, _STRANGERS = 12, 3, 8


@click.command()
@click.option(
    "-o",
    "--output",
    type=PATH,
    metavar="FOLDER",
    help="Keep the photos, run, model and guide in this new folder.",
)
def demo(output: Path | None) -> None:
    """Train and recognize a small synthetic town, and write its guide. It needs no download."""
    from placeprint_bench.accuracy import labelled_photos, score_photos, summarize
    from placeprint_bench.town import write_town
    from placeprint_bench.town_guide import write_guide_content
    from placeprint_export.commands.guide import with_progress
    from placeprint_export.guide.building import build_guide
    from placeprint_export.guide.training import MODEL, train_if_changed
    from placeprint_export.site import WEB_FILES

    if output is not None and output.exists() and any(output.iterdir()):
        raise WriteError(f"{output}: is not empty. Give a new folder.")
    with contextlib.ExitStack() as stack:
        folder = output or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        say(f"Drawing a synthetic town of {_PLACES} façades. These are not real photos.")
        write_town(folder, _PLACES, _VIEWS, _STRANGERS)
        write_guide_content(folder / "train")
        if has_guide := WEB_FILES.is_dir():
            build_guide(folder / "train", folder / "guide", folder / "run", with_progress)
        else:
            train_if_changed(folder / "train", folder / "run", with_progress, fresh=False)
        model = Path(shutil.copy(folder / "run" / MODEL, folder / "town.places"))
        say(
            "Trained on one picture of each, and exported a model of "
            f"{kilobytes(model.stat().st_size)}."
        )
        recognizer = Recognizer(model, math.inf)
        outcomes, _ = score_photos(
            recognizer, labelled_photos(folder / "test", folder / "unknown", recognizer.places)
        )

    say()
    rows = [
        (o.place or "a stranger", in_words(o.result), f"{o.result.timings_ms['total']:.1f}")
        for o in outcomes
    ]
    known = _PLACES * _VIEWS
    say_table(
        ("New view of", "Answer", "ms"),
        rows[:known:_VIEWS] + rows[known : known + 3],
        text_columns=2,
    )
    counts = summarize(outcomes, _PLACES)
    median = statistics.median(o.result.timings_ms["total"] for o in outcomes)
    say()
    say(
        f"Of {known} new synthetic views, {counts.named_right} were named right and "
        f"{counts.named_wrong} wrong."
    )
    say(
        f"Of {_STRANGERS} strangers, {counts.unknown_named} got a name. "
        f"The median frame took {median:.1f} ms."
    )
    _say_what_is_next(output, has_guide)


def _say_what_is_next(output: Path | None, has_guide: bool) -> None:
    if output is None:
        say("Next, with one folder of photos for each place: placeprint train PHOTOS -o run")
    else:
        paths = " ".join(map(shell_word, [output / "town.places", output / "test"]))
        say(f"Next: placeprint recognize {paths} --draw drawn")
    if not has_guide:
        say("The town's visitor guide needs the web files. With Node 20 or later: make web demo")
    elif output is None:
        say("To keep the town's visitor guide and open it, run")
        say("  placeprint demo -o town && placeprint site --serve -o town/guide")
    else:
        again = ["guide", output / "train", "-o", output / "guide", "--run", output / "run"]
        say("The town's visitor guide is written. After a change to its photos or texts, run")
        say(f"  placeprint {' '.join(map(shell_word, again))}")
        say("To open it, run")
        say(f"  placeprint site --serve -o {shell_word(output / 'guide')}")
