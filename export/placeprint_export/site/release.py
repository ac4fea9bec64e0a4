"""release.json: the files that a phone must have, all of one version, to work offline."""

import hashlib
import json
import re
from collections.abc import Mapping

from placeprint_export.site.pages import QR_SHEET

RELEASE = "release.json"
_EDITION = re.compile(rb'name="placeprint-edition" content="(\w+)"')


def release_of(files: Mapping[str, bytes], model_files: Mapping[str, bytes]) -> bytes:
    """The model stands apart from the other files, so that it can be replaced by itself.

    `files` are as they lie in the folder, and `model_files` are those that the guide was made for.
    """
    listed = {}
    for name, content in files.items():
        if name in (*model_files, QR_SHEET, "service-worker.js") or name.endswith(".d.ts"):
            continue
        entry = {"digest": hashlib.sha256(content).hexdigest(), "bytes": len(content)}
        if name.endswith(".html") and (edition := _EDITION.search(content)):
            entry["edition"] = edition[1].decode()
        listed[name] = entry
    version = hashlib.sha256(json.dumps(listed).encode()).hexdigest()[:16]
    release = {"version": version, "model": _model_of(files, model_files), "files": listed}
    return json.dumps(release, separators=(",", ":")).encode()


def _model_of(files: Mapping[str, bytes], model_files: Mapping[str, bytes]) -> dict[str, object]:
    """The model's entry, which the page reads as `ModelFiles` in offline/store.ts."""
    own, placed = (b"".join(some[name] for name in model_files) for some in (model_files, files))
    model = {
        "files": list(model_files),
        "digest": hashlib.sha256(own).hexdigest(),
        "bytes": len(own),
    }
    return model if placed == own else model | {"replacement": hashlib.sha256(placed).hexdigest()}
