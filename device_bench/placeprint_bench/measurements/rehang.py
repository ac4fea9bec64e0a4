"""How long `placeprint guide` takes after a change."""

import statistics
from pathlib import Path

import click
import cv2
import numpy as np
import openpyxl

from placeprint.atomic import write_atomically
from placeprint.commands.options import PATH
from placeprint.terminal import say_table
from placeprint_bench import town
from placeprint_bench.measurements.processes import run_placeprint
from placeprint_bench.town_guide import chime

_GUIDE = """\
address = "https://example.org/guide/"
label = ["artist", "date"]
first_photo_as_picture = true
"""
_PHOTO_SIZE, _AUDIO_SECONDS, _EDITS = (2560, 1920), 32, 5


@click.command()
@click.argument("work", type=PATH)
@click.option("--places", default=100)
def rehang(work: Path, places: int) -> None:
    """Make a synthetic museum's guide in the new folder WORK, and time its updates.

    Each exhibit has a photo of 5 megapixels as its picture, 0.5 MB of audio, a row in a workbook
    and a QR code.
    """
    photos = work / "photos"
    write_atomically(photos / "guide.toml", _GUIDE.encode())

    def hang(index: int) -> None:
        town.save_photo(
            photos / f"{index}.jpg", np.asarray(cv2.resize(town.facade(index), _PHOTO_SIZE))
        )
        write_atomically(photos / f"media/{index}.wav", chime(index, _AUDIO_SECONDS))

    def update(count: int, edition: int) -> tuple[float, float]:
        """Seconds by the clock, and of the processor."""
        book = openpyxl.Workbook()
        sheet = book.worksheets[0]
        sheet.append(["place", "title", "Maker", "Year", "description", "audio", "link"])
        for n in range(count):
            text = "A *synthetic* text. " * 40 + ("" if n else f"Edition {edition}.")
            sheet.append(
                [n, f"Work {n}", "Nobody", 1900, text, f"media/{n}.wav", "www.example.org"]
            )
        book.save(photos / "places.xlsx")
        cost = run_placeprint("guide", photos, "-o", work / "site")
        return cost.seconds, cost.processor_seconds

    for index in range(places):
        hang(index)
    rows = {"The first time": update(places, 0)}
    clock, processor = zip(*(update(places, 1 + n) for n in range(_EDITS)), strict=True)
    rows["A changed text"] = statistics.median(clock), statistics.median(processor)
    hang(places)
    rows["One more exhibit"] = update(places + 1, _EDITS)
    say_table(
        ("", "Seconds", "Processor seconds"),
        ((name, *(f"{value:.1f}" for value in row)) for name, row in rows.items()),
    )
