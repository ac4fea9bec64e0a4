"""Calibration: how much evidence chance gathers from this model, and so what is enough.

Each probe is shown to the model with its own place left out, which makes it a stranger of the
very kind that the model will meet. No photo from outside the training folder is used.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from placeprint.matcher import Cues, Matcher, Voter
from placeprint.model import Model
from placeprint.settings import Curve, Settings
from placeprint_trainer.parallel import Workers
from placeprint_trainer.run.contents import Probe
from placeprint_trainer.views.keypoints import thread_workspace

_FLOOR = Settings.threshold
"""Few places say little about strangers, so the threshold never falls below the default."""
_TAIL = 1.3
"""What one stranger in a hundred gathers, over what one in ten does."""
_PLAIN_CHANCE = 5.0
"""Where one in ten gathers more than this, places share whole patterns, and the tail is longer."""
FEW_PLACES = 4
"""With fewer, mirrored photos stand in as strangers too. A symmetric place matches its own mirror
image, and nothing tells that from a neighbour, so the threshold is then also capped."""
_TREE_WEIGHTS = (0.0, 0.125, 0.25, 0.5)
"""Tried for the trees' votes, as their spread over that of the likeness."""


class Trial(NamedTuple):
    """What one probe drew from the model."""

    place: int
    others: list[tuple[float, int]]
    """Evidence and place, strongest first, for the places shortlisted in its absence."""


def calibrate(
    model: Model, voter: Voter, probes: Sequence[Probe], workers: Workers
) -> tuple[Settings, list[Trial]]:
    """The model's settings with the trees' weight, the threshold and the confidence fitted."""
    matcher = Matcher(model, voter)
    held_out = [probe for probe in probes if probe.held_out]
    cues = workers.map(
        "", lambda probe: _load(matcher, probe, model.settings, deep=False), held_out
    )
    settings = replace(
        model.settings, tree_weight=fit_tree_weight(cues, [probe.place for probe in held_out])
    )
    matcher = Matcher(replace(model, settings=settings), voter)
    trials = workers.map("Calibrating", lambda probe: _try(matcher, probe, settings), probes)
    threshold, usual = chance_levels(trials, len(model.places))
    return replace(
        settings, threshold=threshold, evidence_curve=evidence_curve(threshold, usual)
    ), trials


def fit_tree_weight(cues: Sequence[Cues], places: Sequence[int]) -> float:
    """The weight that ranks the held-out views' own places highest, by mean log rank."""
    likeness, votes = (np.array(column) for column in zip(*cues, strict=True))
    if not likeness.any():
        return 1.0
    unit = np.median(likeness.std(1)) / max(np.median(votes.std(1)), 1.0)

    def loss(weight: float) -> float:
        scores = likeness + weight * unit * votes
        return float(np.log((scores >= scores[np.arange(len(places)), places, None]).sum(1)).mean())

    return float(f"{min(_TREE_WEIGHTS, key=loss) * unit:.3g}")


def chance_levels(trials: Sequence[Trial], places: int) -> tuple[float, float]:
    """The threshold, and the evidence that a stranger usually gathers.

    Neighbours that truly overlap are no strangers to each other, and would push the threshold up
    for all, so they are left out. They show by standing far above a trial's third-best place,
    which is chance at work. Where a whole set looks alike, that rises too, and they stay in.
    """

    def overlap(trial: Trial) -> float:
        return max(1.5 * _FLOOR, 3 * trial.others[2][0]) if len(trial.others) > 2 else 5 * _FLOOR

    overlapping = {
        frozenset((trial.place, other))
        for trial in trials
        for evidence, other in trial.others
        if evidence > overlap(trial)
    }
    best = [
        max(
            (e for e, other in trial.others if frozenset((trial.place, other)) not in overlapping),
            default=0.0,
        )
        for trial in trials
    ]
    # The more places there are, the likelier the best of them is to be lucky.
    floor = _FLOOR + 0.25 * math.log2(max(places / 32, 1))
    # The 90th percentile is steady where the 99th is not, and few trials call for more caution.
    caution = _TAIL * (1 + 1 / math.sqrt(len(trials)))
    lucky = float(np.quantile(best, 0.9))
    threshold = max(floor, caution * lucky * math.sqrt(max(lucky / _PLAIN_CHANCE, 1)))
    if places < FEW_PLACES:
        threshold = min(threshold, 3 * _FLOOR)
    usual = np.clip(np.median(best), 0.4 * threshold, 0.7 * threshold)
    return round(float(threshold), 2), float(usual)


def evidence_curve(threshold: float, usual: float) -> Curve:
    """Odds that grow as a power of the evidence: 1 to 9 at `usual`, 9 to 1 at the threshold."""
    power = math.log(81) / math.log(threshold / usual)
    shares = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.15, 1.3, 1.6, 2.0, 4.0)
    points = ((share * threshold, 1 - 1 / (1 + 9 * share**power)) for share in shares)
    return ((0.0, 0.0), *((round(x, 3), round(y, 4)) for x, y in points))


def _load(matcher: Matcher, probe: Probe, settings: Settings, deep: bool) -> Cues:
    """Take the probe through the first pass's measurements and, if `deep`, the second's."""
    workspace, cues = thread_workspace(), None
    workspace.clear()
    for rows in (slice(settings.quick_keypoints), slice(settings.quick_keypoints, None))[
        : 1 + deep
    ]:
        workspace.load(probe.descriptors[rows], probe.poses[rows], *probe.size)
        cues = matcher.cues(workspace, cues)
    assert cues is not None
    return cues


def _try(matcher: Matcher, probe: Probe, settings: Settings) -> Trial:
    shortlist = matcher.shortlist(_load(matcher, probe, settings, deep=True))
    others = [place for place in shortlist.places if place != probe.place][: settings.deep_places]
    rest = matcher.verify(thread_workspace(), others)
    return Trial(
        probe.place,
        sorted(((v.evidence, v.place) for v in rest), reverse=True),
    )
