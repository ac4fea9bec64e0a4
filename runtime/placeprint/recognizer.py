"""The recognizer: load a model once, then ask it about frames."""

import os
from numbers import Real

from placeprint import _core
from placeprint.errors import OptionError
from placeprint.forest import Forest
from placeprint.frames import Picture, PixelFormat, as_frame, is_file
from placeprint.model import Model
from placeprint.model_file import read_model, refusing
from placeprint.pipeline import Pipeline
from placeprint.result import Result


class Recognizer:
    """Names the place in a picture, or says why not. Threads can share one."""

    def __init__(
        self,
        model: str | os.PathLike[str],
        budget_ms: float | None = None,
        min_confidence: float | None = None,
    ) -> None:
        """Load a model file. `budget_ms` and `min_confidence` replace the model's own."""
        self.model: Model = read_model(model)
        settings = self.model.settings
        self.budget_ms = _checked_budget(budget_ms, settings.budget_ms)
        self.min_confidence = _checked_confidence(min_confidence, settings.min_confidence)
        with refusing(model):
            self.forest = Forest(
                self.model.arrays.trees, self.model.profile_size(), len(self.model.places)
            )
            self._pipeline = Pipeline(self.model, self.forest)

    @property
    def places(self) -> list[str]:
        return list(self.model.places)

    def recognize(
        self,
        image: Picture,
        budget_ms: float | None = None,
        *,
        min_confidence: float | None = None,
        format: PixelFormat = "rgb",
        size: tuple[int, int] | None = None,
    ) -> Result:
        """Recognize a path, an open file, encoded bytes, a Pillow image or an array.

        The budget runs from pixels in to result out, so reading a file or a Pillow image
        comes before it.
        `math.inf` lifts it, and the same picture then always gets the same answer.
        """
        start = _core.now_ms()
        budget_ms = _checked_budget(budget_ms, self.budget_ms)
        min_confidence = _checked_confidence(min_confidence, self.min_confidence)
        frame = as_frame(image, self.model.settings.side, format, size)
        if is_file(image, format):
            start = _core.now_ms()
        return self._pipeline.run(frame, start, budget_ms, min_confidence)


def _checked_budget(value: float | None, default: float) -> float:
    if value is None:
        return default
    if not (isinstance(value, int | float | Real) and value >= 0):
        raise OptionError(
            f"The budget is {value!r}. Give milliseconds, 0 or more, or inf for none."
        )
    return float(value)


def _checked_confidence(value: float | None, default: float) -> float:
    if value is None:
        return default
    if not (isinstance(value, int | float | Real) and 0 <= value <= 1):
        raise OptionError(f"The least confidence is {value!r}. Give a number from 0 to 1.")
    return float(value)
