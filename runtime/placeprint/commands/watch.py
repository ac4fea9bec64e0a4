"""`placeprint watch`"""

from datetime import datetime
from typing import Annotated

import typer

from placeprint.commands.options import Json, LiveBudget, MinConfidence, ModelArgument
from placeprint.commands.recognize import in_words
from placeprint.recognizer import Recognizer
from placeprint.terminal import say, say_json
from placeprint.watcher import HOLD_SECONDS, Watcher


def watch(
    model: ModelArgument,
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="A camera's index, `picamera`, or a video file.")
    ],
    budget_ms: LiveBudget = None,
    min_confidence: MinConfidence = None,
    hold: Annotated[
        float,
        typer.Option(metavar="SECONDS", help="Keep a place this long after it was last seen."),
    ] = HOLD_SECONDS,
    every_frame: Annotated[
        bool, typer.Option("--every-frame", help="Print a line for every frame.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Watch a camera or a video, and print a line when the place changes."""
    watcher = Watcher(Recognizer(model, budget_ms, min_confidence), hold)
    live = source.isdecimal() or source == "picamera"
    for seen in watcher.watch(int(source) if source.isdecimal() else source, every_frame):
        now = datetime.now().astimezone().isoformat(timespec="milliseconds")
        if as_json:
            when = {"source": source, "time": now, "seconds": round(seen.seconds, 3)}
            steadied = {
                "place": seen.place,
                "frame_place": seen.result.place,
                "changed": seen.changed,
            }
            say_json(when | seen.result.to_dict() | steadied)
            continue
        stamp = now if live else f"{seen.seconds // 60:02.0f}:{seen.seconds % 60:06.3f}"
        frame = f"  [this frame: {in_words(seen.result)}]" if every_frame else ""
        say(f"{stamp}  {'no place' if seen.place is None else seen.place}{frame}")
