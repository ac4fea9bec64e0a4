"""Saying what to install, when something needs more than a device has."""

import contextlib
from collections.abc import Iterator

from placeprint.errors import PlaceprintError

_EXTRAS = {
    "site": "markdown_it openpyxl safetensors segno",
    "train": "av filelock joblib matplotlib onnx onnxruntime scipy sklearn threadpoolctl",
}
"""The modules that each extra brings. "train" includes "site"."""


@contextlib.contextmanager
def naming_extras(whole: bool = False) -> Iterator[None]:
    """With `whole`, the work needs "train", whichever module is missed first."""
    try:
        yield
    except ModuleNotFoundError as error:
        module = (error.name or "").partition(".")[0]
        for extra in (name for name, modules in _EXTRAS.items() if module in modules.split()):
            needed = "train" if whole else extra
            raise PlaceprintError(
                f'This needs the "{needed}" extra. '
                f'In placeprint\'s folder, run: pip install ".[{needed}]"'
            ) from error
        raise
