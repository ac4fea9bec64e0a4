"""From a model and a photo folder to a site's folder."""

from dataclasses import dataclass, replace
from pathlib import Path

from placeprint.content.names import Finder
from placeprint.errors import ContentError, WriteError
from placeprint.terminal import plain
from placeprint_export.site.model_files import read_model_files
from placeprint_export.site.output import Output
from placeprint_export.site.pages import site_files
from placeprint_export.site.release import RELEASE, release_of
from placeprint_export.site.remarks import Remarks
from placeprint_export.site.settings import Settings, read_settings

WEB_FILES = Path(__file__).parents[1] / "web"


@dataclass(frozen=True)
class Published:
    places: int
    size: int
    """In bytes."""
    address: str | None
    remarks: Remarks


def write_site(
    model: Path, folder: Path, title: str | None = None, content: Path | None = None
) -> Published:
    """`content` is the photo folder, and `title` replaces the name that it gives."""
    model_files = read_model_files(model)
    if not (WEB_FILES / "index.html").is_file():
        raise WriteError(
            "This install has no web files. "
            "In placeprint's source folder, with Node 20 or later, run "
            "`make dist`, and then install the wheel that it leaves in dist/."
        )
    finder = _finder(content, folder) if content else None
    settings = read_settings(finder) if finder else Settings()
    if title or not settings.name:
        settings = replace(settings, name={"": plain(title or model.stem)})
    remarks, output = Remarks(), Output(folder)
    files = site_files(WEB_FILES, model_files, settings, finder, remarks)
    edits = output.edits(files)
    files[RELEASE] = release_of(files | edits, model_files.files)  # last: it announces the others
    output.write(files, edits | output.edits({RELEASE: files[RELEASE]}), remarks)
    return Published(
        len(model_files.info), sum(map(len, files.values())), settings.address, remarks
    )


def _finder(content: Path, folder: Path) -> Finder:
    if not content.is_dir():
        raise ContentError(f"{content}: is not a folder. Give the folder of photos.")
    if content.resolve().is_relative_to(folder.resolve()):
        raise WriteError(
            f"{folder}: holds the training photos, which would be uploaded with the site. "
            "Give another folder."
        )
    return Finder(content)
