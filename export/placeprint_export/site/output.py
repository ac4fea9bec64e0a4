"""Writing into a site's folder, without ever destroying what someone else put or changed there."""

import base64
import contextlib
import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from placeprint.atomic import write_atomically
from placeprint.errors import WriteError
from placeprint_export.site.model_files import WHOLE, is_whole
from placeprint_export.site.remarks import Remarks
from placeprint_trainer.content.sources import SITE_RECORD

Record = dict[str, list[str]]
"""The digests that each file was written with: two, while a run is replacing it."""
_STAYS = {
    "": "was edited, and stays as it is.",
    WHOLE: "is another model, and stays as it is. Anyone can read the texts and file names in it.",
}


class Output:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._record = _read_record(folder)
        self._damaged: list[str] = []

    def edits(self, files: Mapping[str, bytes]) -> dict[str, bytes]:
        """The files that were edited, and can stay so since there is nothing new to put in them.

        One of ours that is damaged will be written again. Any other file in the way is an error.
        """
        edits, blocked = {}, []
        for name, content in files.items():
            path, written = self.folder / name, self._record.get(name, [])
            if path.exists() and _digest_at(path) not in (*written, _digest(content)):
                found = path.read_bytes() if path.is_file() and written else None
                if found is not None and _is_damaged(name, found, content):
                    self._damaged.append(name)
                elif found is not None and _digest(content) in written:
                    edits[name] = found
                else:
                    blocked.append(name)
        if blocked:
            first, *others = blocked
            reason = (
                "was edited since it was written, and now needs to change"
                if first in self._record
                else "is not part of a placeprint site"
            )
            raise WriteError(
                f"{self.folder / first}: {reason}, so nothing was written. Move it away"
                f"{''.join(f', and {name}' for name in others[:5])}, or give another folder."
            )
        return edits

    def write(
        self, files: Mapping[str, bytes], edits: Mapping[str, bytes], remarks: Remarks
    ) -> None:
        """Write in the order given, and then remove what an earlier run left."""
        new = {name: [_digest(content)] for name, content in files.items()}
        old = self._record
        self._save({name: old.get(name, []) + new.get(name, []) for name in old | new})
        for name, content in files.items():
            if name in edits:
                remarks.note(f"{self.folder / name}: {_STAYS.get(name, _STAYS[''])}")
            elif _digest_at(self.folder / name) != new[name][0]:
                write_atomically(self.folder / name, content)
        for name in self._damaged:
            remarks.note(f"{self.folder / name}: was damaged, and has been written again.")
        for name in sorted(old.keys() - new.keys()):
            path = self.folder / name
            if _digest_at(path) in old[name]:
                path.unlink()
                with contextlib.suppress(OSError):
                    path.parent.rmdir()  # only if it is empty
            elif path.exists():
                remarks.note(f"{path}: was edited, so it stays, but the guide no longer uses it.")
        self._save(new)

    def _save(self, record: Record) -> None:
        write_atomically(self.folder / SITE_RECORD, json.dumps(record, indent=0).encode())


def _is_damaged(name: str, found: bytes, content: bytes) -> bool:
    """Whether nobody can have meant it. A shortened or emptied stylesheet may well be meant."""
    if name == WHOLE:
        return not is_whole(found)
    cut_short = content.startswith(found) and not name.endswith((".css", ".html", ".txt"))
    return cut_short or name.endswith(".part")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _digest_at(path: Path) -> str | None:
    return _digest(path.read_bytes()) if path.is_file() else None


def _read_record(folder: Path) -> Record:
    """Without a record that can be read, no file counts as ours."""
    with contextlib.suppress(OSError, ValueError, LookupError, AttributeError, TypeError):
        path = folder / SITE_RECORD
        record = json.loads(path.read_bytes()) if path.exists() else _record_in_worker(folder)
        return {
            name: list(digests)
            for name, digests in record.items()
            if not Path(name).anchor and ".." not in Path(name).parts
        }
    return {}


def _record_in_worker(folder: Path) -> Record:
    """A site of placeprint 0.1.0 has its digests in the first line of its service worker."""
    line, _, script = (folder / "service-worker.js").read_bytes().partition(b"\n")
    release = json.loads(line.removeprefix(b"const RELEASE = ").removesuffix(b";"))
    record = {name: [base64.b64decode(d).hex()] for name, d in release["digests"].items()}
    page = folder / "index.html"
    whole = json.dumps(release["digests"]).encode() + page.read_bytes() if page.exists() else b""
    undigested = ["service-worker.js", "model.places", "placeprint.d.ts"]
    undigested += (f"types/{path.name}" for path in folder.glob("types/*.d.ts"))
    record["index.html"] = []
    if _digest(whole + script).startswith(release["version"]):
        undigested.append("index.html")
    return record | {name: [d] for name in undigested if (d := _digest_at(folder / name))}
