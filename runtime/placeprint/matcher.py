"""A model's two questions about the keypoints in a workspace: which places, and how well."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from placeprint._core import MAX_QUERIES, Workspace
from placeprint.decision import Verdict
from placeprint.model import Model, core_parts
from placeprint.shortlist import Shortlist, place_likeness, rank_places, signature_scales

Voter = Callable[[NDArray[np.float32]], NDArray[np.float32]]
"""From profiles, (1, features), to the trees' votes, (places,)."""


class Cues(NamedTuple):
    """(places,) each."""

    likeness: NDArray[np.float64]
    votes: NDArray[np.float64]


class Matcher:
    """Holds nothing that a call changes, so threads can share it."""

    def __init__(self, model: Model, voter: Voter) -> None:
        self.parts = core_parts(model)
        self._settings = model.settings
        self._voter = voter
        arrays = model.arrays
        self._signatures = (
            signature_scales(arrays.signatures),
            arrays.signature_baselines,
            arrays.place_signatures,
        )
        # Long enough to show whether the right place was in the top tenth.
        self._length = max(model.settings.deep_places + 1, math.ceil(len(model.places) / 10))

    def cues(
        self, workspace: Workspace, earlier: Cues | None = None, deadline: float = math.inf
    ) -> Cues | None:
        """None if stopped.

        The trees know profiles of the first pass only, so they vote once. The likeness is the mean
        of both passes: the strongest keypoints alone, and all of them, miss different places.
        """
        measured = workspace.measure(self.parts.references, self._settings.assignments, deadline)
        if measured is None:
            return None
        profiles, signature, words_held = measured
        votes = earlier.votes if earlier else self._voter(profiles).astype(np.float64)
        sums = workspace.compare(self.parts.signatures, signature, deadline)
        if sums is None:
            return None
        if not len(sums):
            return Cues(np.zeros(len(votes)), votes)
        likeness = place_likeness(sums, words_held, *self._signatures)
        return Cues((earlier.likeness + likeness) / 2 if earlier else likeness, votes)

    def shortlist(self, cues: Cues) -> Shortlist:
        return rank_places(cues.likeness + self._settings.tree_weight * cues.votes, self._length)

    def verify(
        self, workspace: Workspace, places: list[int], deadline: float = math.inf
    ) -> list[Verdict]:
        """Verdicts on as many of `places`, in order, as there was time for.

        A long list is screened first, with the strongest keypoints and a narrow search. Only its
        head and those that did best get the full look, and if that is stopped there is no verdict.
        """
        settings, parts = self._settings, self.parts

        def look(places: list[int], keypoints: int, margin: int) -> list[Verdict]:
            rows = workspace.verify(
                parts.library, parts.background, places, margin, keypoints, deadline
            )
            return [Verdict(*row) for row in rows]

        if len(places) <= settings.quick_places:
            return look(places, MAX_QUERIES, settings.margin)
        screened = look(places, settings.quick_keypoints, settings.screening_margin)
        rest = sorted(screened[1:], key=lambda verdict: -verdict.evidence)
        finalists = [places[0], *(verdict.place for verdict in rest[: settings.quick_places - 1])]
        full = {verdict.place: verdict for verdict in look(finalists, MAX_QUERIES, settings.margin)}
        if len(full) < settings.quick_places:
            return []
        return [full.get(verdict.place, verdict) for verdict in screened]
