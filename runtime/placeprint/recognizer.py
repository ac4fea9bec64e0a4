"""The recognizer: load a model once, then ask it about frames."""

import os
from numbers import Real

from numpy.typing import ArrayLike

from placeprint import _core
from placeprint.errors import OptionError
from placeprint.forest import Forest
from placeprint.frames import Picture, PixelFormat, as_frame, is_file
from placeprint.matches import camera_of
from placeprint.model import damaged, read_model
from placeprint.result import Result
from placeprint.sessions import Sessions


class Recognizer:
    """Names the place in a picture, or says why not. Threads can share one."""

    def __init__(
        self,
        model: str | os.PathLike[str],
        budget_ms: float | None = None,
        min_confidence: float | None = None,
        *,
        camera: ArrayLike | None = None,
    ) -> None:
        """Load a model file. `budget_ms` and `min_confidence` replace the model's own.

        `camera` is a focal length in pixels or a 3 x 3 camera matrix, for `result.pose`.
        """
        self.camera = camera_of(camera)
        self.model = read_model(model)
        own_budget_ms, own_confidence = self.model.core.defaults
        self.budget_ms = _checked_budget(budget_ms, own_budget_ms)
        self.min_confidence = _checked_confidence(min_confidence, own_confidence)
        self._side = self.model.core.useful_side
        try:
            trees = self.model.core.trees()
            self.sessions = Sessions(self.model, Forest(trees) if trees else None)
        except ValueError as error:
            raise damaged(model, error.args[0]) from error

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
        frame = as_frame(image, self._side, format, size)
        if is_file(image, format):
            start = _core.now_ms()
        return self.sessions.run(frame, start, budget_ms, min_confidence, camera=self.camera)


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
