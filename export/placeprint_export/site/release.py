"""release.json: the files that a phone must have, all of one version, to work offline."""

import hashlib
import json
import re
from collections.abc import Collection, Mapping

from placeprint_export.site.pages import QR_SHEET

RELEASE = "release.json"
_EDITION = re.compile(rb'name="placeprint-edition" content="(\w+)"')


def release_of(files: Mapping[str, bytes], model_files: Collection[str]) -> bytes:
    """The model is not listed, so that it can be replaced by itself."""
    listed = {}
    for name, content in files.items():
        if name in (*model_files, QR_SHEET, "service-worker.js") or name.endswith(".d.ts"):
            continue
        entry = {"digest": hashlib.sha256(content).hexdigest(), "bytes": len(content)}
        if name.endswith(".html") and (edition := _EDITION.search(content)):
            entry["edition"] = edition[1].decode()
        listed[name] = entry
    version = hashlib.sha256(json.dumps(listed).encode()).hexdigest()[:16]
    return json.dumps({"version": version, "files": listed}, separators=(",", ":")).encode()
