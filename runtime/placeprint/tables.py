"""Reading a place.toml or a guide.toml, within its limits."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

from placeprint.errors import TableError, cause

MAX_BYTES = 64_000
MAX_DEPTH = 16

# tomllib needs time and memory by the square of a dotted key's length, so it never sees a long one.
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = re.compile(
    rf"^[ \t\[]*+(?:{_KEY_PART}\.){{{MAX_DEPTH},}}+{_KEY_PART}[=\]]", re.MULTILINE | re.ASCII
)


def read_table(path: Path) -> dict[str, Any]:
    """Its table as JSON values, so with dates and times as ISO 8601 text."""
    too_deep = TableError(f"{path}: has keys or lists nested over {MAX_DEPTH} deep. Flatten them.")
    try:
        if not path.is_file():
            raise TableError(f"{path}: is a broken link, or not a plain file. Mend or remove it.")
        if path.stat().st_size > MAX_BYTES:
            raise TableError(f"{path}: is over {MAX_BYTES // 1000} kB. Shorten it.")
        text = path.read_text("utf-8-sig")
        if _LONG_KEY.search(text) or _depth(table := tomllib.loads(text)) > MAX_DEPTH:
            raise too_deep
        info: dict[str, Any] = json.loads(
            json.dumps(table, allow_nan=False, default=lambda date: date.isoformat())
        )
    except RecursionError as error:
        raise too_deep from error
    except UnicodeDecodeError as error:
        raise TableError(f"{path}: is not UTF-8 text. Save it again as UTF-8.") from error
    except (OSError, ValueError) as error:
        raise TableError(
            f"{path}: cannot be read ({cause(error)}). "
            'Write each line like title = "Town hall", with straight quotes.'
        ) from error
    return info


def _depth(value: object) -> int:
    if not isinstance(value, dict | list):
        return 0
    return 1 + max(map(_depth, value.values() if isinstance(value, dict) else value), default=0)
