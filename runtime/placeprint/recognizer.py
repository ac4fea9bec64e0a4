"""The recognizer: load a model once, then ask it about frames."""

import os
import threading
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from placeprint import _core
from placeprint.errors import OptionError
from placeprint.forest import forest_of
from placeprint.matches import Pointing, camera_of
from placeprint.model import STOCK, damaged, read_model
from placeprint.narrowing import Location, Narrowing, Scope, number_in
from placeprint.pictures.frames import Picture, PixelFormat, as_frame, is_file
from placeprint.result import Learned, Result
from placeprint.sessions import Sessions

if TYPE_CHECKING:
    from placeprint.taught.teacher import Teacher

TAUGHT_SUFFIX = ".own"


class Recognizer:
    """Names the place in a picture, or says why not. Threads can share one."""

    def __init__(
        self,
        model: str | os.PathLike[str] | None,
        budget_ms: float | None = None,
        min_confidence: float | None = None,
        *,
        taught: str | os.PathLike[str] | None = None,
        camera: ArrayLike | None = None,
        precise: bool = False,
    ) -> None:
        """Load a model file. `budget_ms` and `min_confidence` replace the model's own.

        Taught places are kept in the file `taught`, or else beside the model in MODEL.own.
        If `model` is None, it starts from the stock vocabulary and knows only taught places.
        `camera` is a focal length in pixels or a 3 x 3 camera matrix, for `result.pose`.
        With `precise`, outlines are refined on all of a photo's keypoints, which takes longer.
        """
        self.pointing = Pointing(camera_of(camera), bool(precise))
        if model is None and taught is None:
            raise OptionError("There is no model. Give its path, or None and `taught=PATH`.")
        model = STOCK if model is None else model
        self.model = read_model(model)
        """As its file has it, so without taught places."""
        if not isinstance(taught, str | os.PathLike | None):
            raise OptionError(f"`taught` is {taught!r}. Give the path of a file.")
        own = os.fspath(model) + TAUGHT_SUFFIX if taught is None else taught
        self.taught_path = os.path.abspath(own)
        self._teacher: Teacher | None = None
        self._teaching = threading.Lock()
        self._narrowing = Narrowing()
        whole = self._own_teacher().model if os.path.lexists(own) else self.model
        own_budget_ms, own_confidence = self.model.core.defaults
        self.budget_ms = checked_budget(budget_ms, own_budget_ms)
        self.min_confidence = checked_confidence(min_confidence, own_confidence)
        self._side = self.model.core.useful_side
        try:
            self._voter = forest_of(self.model.core.trees())
            self._sessions = Sessions(whole, self._voter)
        except ValueError as error:
            raise damaged(model, error.args[0]) from error

    @property
    def places(self) -> list[str]:
        """The model's own, and then those that were taught."""
        return list(self._sessions.model.places)

    @property
    def taught(self) -> dict[str, int]:
        """For each place that has been taught, from how many photos."""
        return self._sessions.model.taught()

    def info(self, place: str) -> dict[str, Any]:
        """A place's place.toml, with what was taught with it."""
        model = self._sessions.model
        return model.info_of(number_in(model, place))

    def recognize(
        self,
        image: Picture,
        budget_ms: float | None = None,
        *,
        min_confidence: float | None = None,
        format: PixelFormat = "rgb",
        size: tuple[int, int] | None = None,
        only: Iterable[str] | None = None,
        near: Location | None = None,
        radius_m: float | None = None,
    ) -> Result:
        """Recognize a path, an open file, encoded bytes, a Pillow image or an array.

        The budget runs from pixels in to result out, so reading a file or a Pillow image
        comes before it.
        `math.inf` lifts it, and the same picture then always gets the same answer.
        `only`, `near` and `radius_m` are as for `narrow`, but for this picture alone.
        """
        start = _core.now_ms()
        budget_ms = checked_budget(budget_ms, self.budget_ms)
        min_confidence = checked_confidence(min_confidence, self.min_confidence)
        sessions = self._sessions
        scope = self._narrowing.updated(sessions.model, only, near, radius_m).scope(sessions.model)
        frame = as_frame(image, self._side, format, size)
        if is_file(image, format):
            start = _core.now_ms()
        return sessions.run(frame, start, budget_ms, min_confidence, scope, self.pointing)

    def current(self) -> tuple[Sessions, Scope]:
        """For a `Watcher`: the present sessions and scope, which teaching and narrowing replace."""
        sessions = self._sessions
        return sessions, self._narrowing.scope(sessions.model)

    def narrow(
        self,
        only: Iterable[str] | None = None,
        near: Location | None = None,
        radius_m: float | None = None,
    ) -> None:
        """From now on, name only these places, and none that lies far from here.

        `near` is a latitude and a longitude, and `radius_m` is 1,000 unless given. Places with no
        `location` stay in. With no arguments, every place can be named again.
        """
        self._narrowing = Narrowing().updated(self._sessions.model, only, near, radius_m)

    def teach(
        self,
        name: str,
        photos: "Picture | Iterable[Picture]",
        info: Mapping[str, Any] | None = None,
        *,
        format: PixelFormat = "rgb",
        size: tuple[int, int] | None = None,
    ) -> Learned:
        """Learn a place from one or more pictures, or add views to a known one.

        When this returns, the lesson is on the disk. Other threads go on recognizing meanwhile.
        """
        from placeprint.taught.teacher import frames_of

        frames = frames_of(photos, format, size)
        with self._teaching:
            teacher = self._own_teacher()
            learned = teacher.teach(name, frames, info)
            self._sessions = Sessions(teacher.model, self._voter)
        return learned

    def forget(self, name: str) -> None:
        """Drop all that was taught under a name. What the model itself knows of it stays."""
        with self._teaching:
            teacher = self._own_teacher()
            try:
                teacher.forget(name)
            finally:  # another program may have forgotten it first
                self._sessions = Sessions(teacher.model, self._voter)

    def _own_teacher(self) -> "Teacher":
        from placeprint.taught.teacher import Teacher

        self._teacher = self._teacher or Teacher(self.model, self.taught_path)
        return self._teacher


def checked_budget(value: float | None, default: float) -> float:
    if value is None:
        return default
    if not (isinstance(value, int | float | Real) and value >= 0):
        raise OptionError(
            f"The budget is {value!r}. Give milliseconds, 0 or more, or inf for none."
        )
    return float(value)


def checked_confidence(value: float | None, default: float) -> float:
    if value is None:
        return default
    if not (isinstance(value, int | float | Real) and 0 <= value <= 1):
        raise OptionError(f"The least confidence is {value!r}. Give a number from 0 to 1.")
    return float(value)
