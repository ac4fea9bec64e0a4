"""Running one stage of training on every core, with its progress shown."""

import collections
import contextlib
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import cv2
from joblib import cpu_count
from rich.progress import Progress
from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
_AHEAD = 256


class Callback:
    """In the place of progress bars: a function of the stage, what is done and what there is."""

    def __init__(self, report: Callable[[str, int, int], object]) -> None:
        self._report = report

    def track(self, items: Iterator[Item], total: int, description: str) -> Iterator[Item]:
        self._report(description, 0, total)
        for done, item in enumerate(items, 1):
            yield item
            self._report(description, done, total)


class Workers:
    """Threads are enough: the core, OpenCV, NumPy and scikit-learn all release the GIL."""

    def __init__(self, progress: Progress | Callback | None = None, threads: int = -1) -> None:
        self._progress = progress
        self._threads = threads

    def map(
        self, stage: str, function: Callable[[Item], Outcome], items: Sequence[Item]
    ) -> list[Outcome]:
        """The outcomes in the order of the items, whichever thread made them."""
        with contextlib.closing(self.stream(function, items)) as outcomes:
            return list(self.track(stage, outcomes, len(items)))

    def stream(
        self, function: Callable[[Item], Outcome], items: Sequence[Item]
    ) -> Generator[Outcome, None, None]:
        """The same, as they come. The caller closes it."""
        # After an error or Ctrl-C the pool waits for its threads, which must not die in the core.
        pool = ThreadPoolExecutor(self._threads if self._threads > 0 else cpu_count())
        try:
            # Only so many are begun ahead, or their outcomes would pile up behind a slow reader.
            begun: collections.deque[Future[Outcome]] = collections.deque()
            for item in items:
                begun.append(pool.submit(function, item))
                if len(begun) > _AHEAD:
                    yield begun.popleft().result()
            while begun:
                yield begun.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)

    def track(self, stage: str, items: Iterator[Item], total: int) -> Iterator[Item]:
        if self._progress is None or not stage:
            yield from items
        else:
            yield from self._progress.track(items, total, description=stage)


@contextlib.contextmanager
def single_threaded_libraries() -> Iterator[None]:
    """A library that splits a sum among threads would make the model depend on their number."""
    before = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        with threadpool_limits(1):
            yield
    finally:
        cv2.setNumThreads(before)
