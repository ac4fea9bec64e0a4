"""`placeprint watch`"""

from datetime import datetime
from pathlib import Path

import click

from placeprint.capture.address import is_address
from placeprint.capture.sources import is_live, shown_name
from placeprint.commands.options import (
    PATH,
    focal_option,
    json_option,
    live_budget_option,
    min_confidence_option,
    model_or_stock,
    narrow,
    narrowing_options,
    taught_option,
)
from placeprint.commands.recognize import in_words
from placeprint.errors import OptionError
from placeprint.recognizer import Recognizer
from placeprint.terminal import say, say_json
from placeprint.watcher import HOLD_SECONDS, Watcher


@click.command()
@click.argument("model", type=PATH)
@click.argument("source")
@live_budget_option
@min_confidence_option
@narrowing_options
@taught_option
@focal_option
@click.option(
    "--hold",
    default=HOLD_SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="Keep a place this long after it was last seen.",
)
@click.option("--every-frame", is_flag=True, help="Print a line for every frame.")
@json_option
def watch(
    model: Path,
    source: str,
    budget_ms: float | None,
    min_confidence: float | None,
    only: tuple[str, ...],
    near: str | None,
    radius_m: float | None,
    taught: Path | None,
    focal: float | None,
    hold: float,
    every_frame: bool,
    as_json: bool,
) -> None:
    """Watch a camera or a video, and print a line when the place changes.

    SOURCE is a camera's index or device, `picamera`, an rtsp:// or http:// address, or a video.
    """
    if is_address(str(model)):
        raise OptionError("The first argument is an address. Give the model, and then the source.")
    recognizer = Recognizer(
        **model_or_stock(model, taught),
        budget_ms=budget_ms,
        min_confidence=min_confidence,
        camera=focal,
    )
    narrow(recognizer, only, near, radius_m)
    watcher = Watcher(recognizer, hold)
    watched = int(source) if source.isdecimal() else source
    live, name = is_live(watched), shown_name(source)
    for seen in watcher.watch(watched, every_frame):
        now = datetime.now().astimezone().isoformat(timespec="milliseconds")
        if as_json:
            when = {"source": name, "time": now, "seconds": round(seen.seconds, 3)}
            own = {
                "frame_place": seen.result.place,
                "frame_reason": seen.result.reason,
                "tracked": seen.tracked,
            }
            say_json(when | seen.steady.to_dict() | own | {"changed": seen.changed})
            continue
        stamp = now if live else clock_of(seen.seconds)
        frame = f"  [this frame: {in_words(seen.result)}]" if every_frame else ""
        say(f"{stamp}  {'no place' if seen.place is None else seen.place}{frame}")


def clock_of(seconds: float) -> str:
    return f"{seconds // 60:02.0f}:{seconds % 60:06.3f}"
