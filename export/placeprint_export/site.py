"""A model and the built web files, as a static site for a phone."""

import base64
import hashlib
import html
import io
import json
from pathlib import Path

from PIL import Image, ImageDraw

from placeprint.atomic import write_atomically
from placeprint.errors import WriteError
from placeprint.recognizer import Recognizer
from placeprint.terminal import plain

WEB_FILES = Path(__file__).parent / "web"
_PAGE, _WORKER, _MODEL = "index.html", "service-worker.js", "model.places"
_GENERATOR = b'<meta name="generator" content="placeprint"'
_BACKGROUND, _ACCENT = "#101418", "#4be39a"
_ICON_SIDES = (192, 512)


def write_site(model: Path, folder: Path, title: str | None = None) -> int:
    """Write the site and return its bytes. Other files in `folder` stay, and none is replaced."""
    Recognizer(model)  # refuses here what every phone would refuse
    if not (WEB_FILES / _PAGE).is_file():
        raise WriteError(
            "This install has no web files. "
            "In placeprint's source folder, with Node 20 or later, run "
            "`make dist`, and then install the wheel that it leaves in dist/."
        )
    files = _site_files(plain(title or model.stem))
    files = {_PAGE: files[_PAGE], _MODEL: model.read_bytes()} | files
    ours = (folder / _PAGE).is_file() and _GENERATOR in (folder / _PAGE).read_bytes()
    for name, content in files.items():
        path = folder / name
        if path.exists() and not ours and not (path.is_file() and path.read_bytes() == content):
            raise WriteError(
                f"{path}: is not part of a placeprint site, so it stays. Give another folder."
            )
    for name, content in files.items():
        write_atomically(folder / name, content)
    return sum(map(len, files.values()))


def _site_files(title: str) -> dict[str, bytes]:
    """Every file but the model. The service worker comes last, since it announces the others."""
    built = sorted(path for path in WEB_FILES.rglob("*") if path.is_file())
    files = {path.relative_to(WEB_FILES).as_posix(): path.read_bytes() for path in built}
    files[_PAGE] = files[_PAGE].replace(b"{{title}}", html.escape(title).encode())
    files |= {f"icon-{side}.png": _icon(side) for side in _ICON_SIDES}
    files["manifest.json"] = json.dumps(
        {
            "name": title,
            "short_name": title,
            "start_url": ".",
            "scope": ".",
            "display": "standalone",
            "background_color": _BACKGROUND,
            "theme_color": _BACKGROUND,
            "icons": [
                {"src": f"icon-{n}.png", "sizes": f"{n}x{n}", "type": "image/png"}
                for n in _ICON_SIDES
            ],
        }
    ).encode()

    worker = files.pop(_WORKER)
    digests = {
        name: base64.b64encode(hashlib.sha256(content).digest()).decode()
        for name, content in files.items()
        if name != _PAGE and not name.endswith(".d.ts")
    }
    version = hashlib.sha256(json.dumps(digests).encode() + files[_PAGE] + worker).hexdigest()[:16]
    release = json.dumps({"version": version, "digests": digests})
    return files | {_WORKER: f"const RELEASE = {release};\n".encode() + worker}


def _icon(side: int) -> bytes:
    """A map pin, drawn large and shrunk to smooth it."""
    picture = Image.new("RGB", (1024, 1024), _BACKGROUND)
    pen = ImageDraw.Draw(picture)
    pen.circle((512, 430), 210, _ACCENT)
    pen.polygon([(335, 543), (689, 543), (512, 820)], _ACCENT)
    pen.circle((512, 430), 85, _BACKGROUND)
    encoded = io.BytesIO()
    picture.resize((side, side), Image.Resampling.LANCZOS).save(encoded, "PNG")
    return encoded.getvalue()
