"""`placeprint map`"""

import contextlib
from datetime import datetime
from pathlib import Path

import click

from placeprint.capture.sources import is_live, shown_name, timed_frames
from placeprint.commands.options import PATH, json_option, live_budget_option, min_confidence_option
from placeprint.commands.watch import clock_of
from placeprint.errors import OptionError
from placeprint.map import Map
from placeprint.terminal import counted, say, say_json
from placeprint_bench.commands.options import check_report_path, report_option


@click.command("map")
@click.argument("source")
@click.option(
    "-o", "--output", type=PATH, metavar="FILE", help="The map, which is made or added to."
)
@click.option("--no-add", is_flag=True, help="Only look for loops, and leave the map as it is.")
@click.option(
    "--max-keyframes", type=int, metavar="N", help="Past this many, the most redundant go."
)
@live_budget_option
@min_confidence_option
@report_option
@json_option
def grow_map(
    source: str,
    output: Path | None,
    no_add: bool,
    max_keyframes: int | None,
    budget_ms: float | None,
    min_confidence: float | None,
    report: Path | None,
    as_json: bool,
) -> None:
    """Map what a camera or a video passes, and print a line when it comes back somewhere.

    SOURCE is a camera's index or device, `picamera`, an rtsp:// or http:// address, or a video.
    Without -o, the map is not kept. Ctrl-C ends the walk.
    """
    if no_add and not (output and output.exists()):
        raise OptionError("--no-add needs a map that is there already. Give it with -o.")
    watched = int(source) if source.isdecimal() else source
    live, name, record = is_live(watched), shown_name(source), None
    if report is not None:
        check_report_path(report)
        if output and report.resolve() == output.resolve():
            raise OptionError(f"{report}: is the map too. Give --report another name.")
        from placeprint_bench.map_page import WalkRecord

        record = WalkRecord()
    site, frames, added, loops, last = None, 0, 0, 0, None
    with contextlib.suppress(KeyboardInterrupt):
        for seconds, frame in timed_frames(watched):
            # Only now, so that a source that cannot be opened leaves no empty map behind.
            site = site or Map(output, budget_ms, min_confidence, max_keyframes=max_keyframes)
            seen = site.see(frame, seconds, add=not no_add, format="bgr")
            loop, now = seen.loop, datetime.now().astimezone().isoformat(timespec="milliseconds")
            frames, added = frames + 1, added + (seen.keyframe is not None)
            loops += loop is not None
            if record is not None:
                record.add(frame, seen)
            if as_json and (loop or seen.keyframe is not None):
                when = {"source": name, "time": now, "seconds": round(seconds, 3)}
                say_json(when | {"keyframe": seen.keyframe, "loop": loop and loop.to_dict()})
            elif loop and loop.keyframe != last:
                place = f", at {loop.place}" if loop.place else ""
                say(
                    f"{now if live else clock_of(seconds)}  loop to keyframe {loop.keyframe} "
                    f"(confidence {loop.confidence:.2f}){place}"
                )
            last = loop and loop.keyframe
    summary = (
        f"{counted(frames, 'frame')}: {counted(added, 'new keyframe')}, and {loops:,} with a loop."
    )
    if not as_json:
        say(
            summary
            + (
                f" {output} has {counted(len(site.keyframes), 'keyframe')}."
                if output and site
                else ""
            )
        )
    if record is not None and report is not None:
        record.write(report, name, summary)
