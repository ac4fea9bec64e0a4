"""Saying what to install, when something needs more than a device has."""

import contextlib
import sys
from collections.abc import Iterator

from placeprint.errors import PlaceprintError


@contextlib.contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Around work whose libraries, beyond a device's, are those of this extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        module = (error.name or "").partition(".")[0]
        if not module or module.startswith("placeprint") or module in sys.stdlib_module_names:
            raise
        raise PlaceprintError(
            f'{module} is missing. This needs the "{extra}" extra. '
            f'In placeprint\'s folder, run: pip install ".[{extra}]"'
        ) from error
