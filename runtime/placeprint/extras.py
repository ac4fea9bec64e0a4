"""Saying what to install, when something needs more than a device has."""

import contextlib
from collections.abc import Iterator

from placeprint.errors import PlaceprintError

_TRAIN_EXTRA = {"av", "filelock", "joblib", "matplotlib", "onnx", "scipy", "skl2onnx", "sklearn",
                "threadpoolctl"}  # fmt: skip


@contextlib.contextmanager
def naming_train_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in _TRAIN_EXTRA:
            raise
        raise PlaceprintError(
            'This needs the "train" extra. In placeprint\'s folder, run: pip install ".[train]"'
        ) from error
