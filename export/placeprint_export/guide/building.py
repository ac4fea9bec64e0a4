"""The steps of `placeprint guide`, in order."""

import os
from dataclasses import dataclass
from pathlib import Path

from placeprint.errors import RunError
from placeprint_export.guide.changes import note_changes
from placeprint_export.guide.owner_page import write_owner_page
from placeprint_export.guide.training import MODEL, Working, train_if_changed
from placeprint_export.guide.verdicts import Verdict, verdicts_of
from placeprint_export.site import Published, write_site
from placeprint_export.site.publishing import check_request
from placeprint_export.site.staleness import Collection
from placeprint_trainer.content.sheet import read_rows
from placeprint_trainer.content.sources import sheet_path

RUN_FOLDER = "placeprint-run"
"""In the photo folder, which a site is never allowed to hold."""


@dataclass(frozen=True)
class Built:
    published: Published
    changes: list[str]
    verdicts: list[Verdict]
    owner_page: Path


def build_guide(
    photos: Path, site: Path, run: Path | None, working: Working, fresh: bool = False
) -> Built:
    """All that can be refused quickly is refused before the training."""
    finder, settings = check_request(site, photos)
    run = _checked_run(run, photos, site)
    if finder and (sheet := sheet_path(finder)):
        read_rows(sheet)
    trained = train_if_changed(photos, run, working, fresh)
    files = {place: [photos / name for name in e.files] for place, e in trained.exhibits.items()}
    title = None if settings.name else "Guide"
    published = write_site(run / MODEL, site, title, photos, Collection(files))
    for note in trained.notes:
        (published.remarks.fault if note in trained.skipped else published.remarks.note)(note)
    changes = note_changes(published, trained.exhibits, run)
    verdicts = verdicts_of(published.catalogue, trained.exhibits)
    page = write_owner_page(run, published, verdicts, changes)
    return Built(published, changes, verdicts, page)


def _checked_run(run: Path | None, photos: Path, site: Path) -> Path:
    if run is None and not os.access(photos, os.W_OK):
        raise RunError(
            f"{photos}: cannot be written, so the training cannot be kept in it. "
            "Give a folder for that with --run."
        )
    run = run or photos / RUN_FOLDER
    if run.resolve().is_relative_to(site.resolve()):
        raise RunError(f"{run}: would be uploaded with the site. Give a folder outside {site}.")
    return run
