"""The constants that a model carries to the device. The engine checks their ranges."""

from dataclasses import dataclass, replace
from typing import Any

from placeprint_trainer.engine import LIKELY, SURE


@dataclass(frozen=True)
class Rung:
    """One look at a frame. The engine takes them in order, until it is sure."""

    keypoints: int
    """How many keypoints are described, including those of earlier rungs on the same picture."""
    places: int = 3
    """How many places are verified in full."""
    screened: int = 0
    """How many shortlisted places get a quick match, whose best are then verified. With 0, the top
    of the shortlist is verified directly."""
    margin: int = 20
    """A kd-tree search visits both sides of a split if the query is within this distance of it.
    Less is faster, but can miss the background's nearest keypoint. Matches then look better than
    they are, and unknown places get names."""
    probes: int = 128
    """How many stored keypoints are checked at the positions that a pose predicts."""
    coarse: bool = False
    """Leave out the finest octave, which is three quarters of the pyramid's work."""
    vote: bool = False
    """Add the trees' vote to the shortlist. They were trained on profiles of 400 keypoints, so this
    suits only a rung of about that many."""
    own_angles: bool = False
    """Turn each descriptor to its own dominant gradient, for the stored keypoints of that kind."""
    turns: tuple[int, ...] = ()
    """Rotations of the frame to try, in degrees. Only the most promising one is verified."""
    mirror: bool = False
    """Mirror the frame. With `turns`, the mirrored frame is one more option to try."""
    trial_keypoints: int = 400
    """The keypoints that are used to try each rotation, and for the quick match of `screened`."""
    zoom: float = 1.0
    """Crop the frame by this factor. The rung is skipped if the frame has no further detail to
    give."""
    x: float = 0.5
    y: float = 0.5
    """Where that crop lies, from 0 at the left or top to 1."""
    guided: bool = False
    """Warp the frame to look like the best candidate's photo, if that is distant, slanted or
    turned."""
    network: bool = False
    """Run the network, and match its cells to `screened` photos. It describes no keypoints."""
    likely: float = 0.0
    """Take this rung only if some candidate has at least this probability."""
    sure: float = SURE
    """Stop after this rung if a place is named with at least this probability."""


_NAMED = 0.9
_COARSE = Rung(144, coarse=True, probes=64)
_NETWORK = Rung(1, screened=8, probes=96, network=True, sure=1)
"""The network alone is fooled by look-alikes, so the fine rung always follows."""
_FINE = Rung(450, vote=True)
_MIRRORED = Rung(300, places=2, screened=5, mirror=True, trial_keypoints=200)
_DEEP = Rung(1200, places=4, screened=20, probes=192, sure=_NAMED)
_TURNED = Rung(500, own_angles=True, sure=1)
"""A pose from a few turning keypoints is rough, so the guided rung always follows."""
_GUIDED = Rung(600, places=2, guided=True, likely=LIKELY, probes=192, sure=_NAMED)
_ZOOMED = Rung(1400, zoom=2.5, screened=12, trial_keypoints=1400, sure=_NAMED)
LADDER = (_COARSE, _NETWORK, _FINE, _MIRRORED, _DEEP, _TURNED, _GUIDED, _ZOOMED, _GUIDED)
LEAN_LADDER = (
    _COARSE,
    _NETWORK,
    _FINE,
    replace(_MIRRORED, keypoints=600, places=3, screened=0, turns=(90, 180, 270)),
    replace(_DEEP, screened=28),
    Rung(450, turns=(30, 120, 210, 300, 60, 150, 240, 330), trial_keypoints=160, sure=_NAMED),
    *LADDER[-3:],
)
"""For a model with no room for keypoints at their own angles. It tries turns of the frame."""
TWO_PASSES = (Rung(400, vote=True), Rung(1200, screened=16))
"""For the keypoints of extractor 1, which turn with the frame."""


@dataclass(frozen=True)
class Settings:
    side: int = 640
    """Pixels along the working picture's long side. Time grows with its square."""
    enlargement: float = 2.5
    """The most that a small photo is enlarged. Beyond it lies only noise."""
    least_side: int = 48
    """A smaller picture counts as having no keypoints: they would all see the same few pixels."""
    least_keypoints: int = 8
    """With fewer, a geometric fit cannot be told from chance."""
    rungs: tuple[Rung, ...] = LADDER
    screening_margin: int = 6
    """Screening only has to find the few places worth a full look."""
    assignments: int = 2
    """Each of a frame's keypoints is assigned to this many codebook words. One that lies between
    two words then still meets its stored counterpart."""
    tree_weight: float = 0.0
    """What one vote of the trees adds to a signature's similarity. Fitted in training."""
    threshold: float = 6.5
    """The score of a probability of 0.9. It only sets the scale on which scores are reported."""
    min_confidence: float = _NAMED
    """The confidence from which a place is named, unless the caller gives another."""
    budget_ms: float = 100.0
    """The deadline for one frame, unless the caller gives another: ten frames a second."""


def never_stopping(rungs: tuple[Rung, ...]) -> tuple[Rung, ...]:
    """Every rung is taken, so that what is measured does not depend on the scorer."""
    return tuple(replace(rung, likely=0, sure=1) for rung in rungs)


def for_trees_alone(rungs: tuple[Rung, ...]) -> tuple[Rung, ...]:
    """Without signatures, the trees make every shortlist. They need keypoints of all sizes, so the
    coarse rung is dropped."""
    return tuple(
        replace(
            rung,
            vote=rung.keypoints != _DEEP.keypoints,
            trial_keypoints=max(rung.trial_keypoints, 400),
        )
        for rung in sorted(rungs, key=lambda rung: rung != _FINE)
        if not rung.coarse
    )


def decode_settings(values: dict[str, Any]) -> Settings:
    """From their JSON form. Those that an earlier format had, and this one has not, are skipped."""
    own = {name: value for name, value in values.items() if name in Settings.__annotations__}
    own["rungs"] = tuple(Rung(**rung | {"turns": tuple(rung["turns"])}) for rung in own["rungs"])
    return Settings(**own)
