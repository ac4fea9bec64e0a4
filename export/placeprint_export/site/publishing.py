"""From a model and a photo folder to a site's folder."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from placeprint.errors import ContentError, WriteError
from placeprint.terminal import plain
from placeprint_export.site.cache import Cache
from placeprint_export.site.catalogue import Catalogue, catalogue_of
from placeprint_export.site.media import Media
from placeprint_export.site.model_files import read_model_files
from placeprint_export.site.output import Output
from placeprint_export.site.pages import site_files
from placeprint_export.site.release import RELEASE, release_of
from placeprint_export.site.remarks import Remarks
from placeprint_export.site.settings import Settings, read_settings
from placeprint_export.site.staleness import Collection, compare
from placeprint_trainer.content.names import Finder

WEB_FILES = Path(__file__).parents[1] / "web"
_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Published:
    catalogue: Catalogue
    content: dict[str, Any]
    """What the page is given."""
    version: str
    """Differs whenever a phone would have something to load."""
    size: int
    """In bytes."""
    address: str | None
    remarks: Remarks


def write_site(
    model: Path,
    folder: Path,
    title: str | None = None,
    content: Path | None = None,
    collection: Collection | None = None,
) -> Published:
    """`content` is the photo folder, and `title` replaces the name that it gives.

    A caller who knows the model to be current gives the `collection` that it was trained on.
    """
    model_files = read_model_files(model, with_texts=content is None)
    finder, settings = check_request(folder, content)
    if title or not settings.name:
        settings = replace(settings, name={"": plain(title or model.stem)})
    remarks, output, media = Remarks(), Output(folder), Media(folder, Cache(folder))
    if collection is None:
        collection = compare(model, model_files, finder, remarks) if finder else Collection()
    catalogue = catalogue_of(model_files.info, collection, settings, finder, remarks)
    files, given = site_files(WEB_FILES, model_files, settings, catalogue, media, finder, remarks)
    _check_address(settings.address, remarks)
    edits = output.edits(files)
    files[RELEASE] = release_of(files | edits, model_files.files)  # last: it announces the others
    output.write(files, edits | output.edits({RELEASE: files[RELEASE]}), remarks)
    media.cache.save()
    version, size = hashlib.sha256(files[RELEASE]).hexdigest(), sum(map(len, files.values()))
    return Published(catalogue, given, version, size, settings.address, remarks)


def check_request(folder: Path, content: Path | None) -> tuple[Finder | None, Settings]:
    """What can be refused without a model."""
    if not (WEB_FILES / "index.html").is_file():
        raise WriteError(
            "This install has no web files. "
            "In placeprint's source folder, with Node 20 or later, run "
            "`make dist`, and then install the wheel that it leaves in dist/."
        )
    if folder.exists() and not folder.is_dir():
        raise WriteError(f"{folder}: is not a folder. Give the name of a folder to write.")
    if content is None:
        return None, Settings()
    if not content.is_dir():
        raise ContentError(f"{content}: is not a folder. Give the folder of photos.")
    if content.resolve().is_relative_to(folder.resolve()):
        raise WriteError(
            f"{folder}: holds the training photos, which would be uploaded with the site. "
            "Give another folder."
        )
    finder = Finder(content)
    return finder, read_settings(finder)


def _check_address(address: str | None, remarks: Remarks) -> None:
    parts = urlsplit(address or "")
    if parts.scheme == "http" and parts.hostname not in _THIS_COMPUTER:
        remarks.note(
            f'guide.toml: its address "{address}" is not HTTPS, which the camera and offline use '
            "need. Write https:// before you print the QR codes."
        )
