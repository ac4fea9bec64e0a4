"""Cutting a run to a size: how many trees, signatures and keypoints a model keeps."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from placeprint_trainer.engine import (
    BLOCK,
    DIMENSIONS,
    EDGES,
    FORMAT,
    SCORER,
    Signature,
    pack_blocks,
    pack_tree,
    signatures_by_part,
)
from placeprint_trainer.run.contents import Run
from placeprint_trainer.run.marks import mark_arrays
from placeprint_trainer.run.model_file import encode_model
from placeprint_trainer.selection.library import PlaceKeypoints, pack_library, starts_of
from placeprint_trainer.settings import LADDER, LEAN_LADDER, Settings, for_trees_alone
from placeprint_trainer.shortlist.ensemble import Ensemble
from placeprint_trainer.vocabulary import Vocabulary

FIXED_BYTES, LEAST_PER_PLACE, MOST_PER_PLACE, AMPLE_BYTES = 148_000, 19_800, 119_000, 3_960_000
"""The default size is just inside 150 kB and, for each place, 120 kB until that makes 4 MB, but
never under 20 kB."""
BLOCK_BYTES = BLOCK * (DIMENSIONS // 2 + 4 + 2) + 2
"""Codes, poses, photo numbers and traits, and a cut of the kd-tree."""
LEAST_BLOCKS = 2
"""Of a place. With fewer than 32 keypoints, hardly any frame would gather enough evidence."""
_HEADER_BYTES = 5500
"""An upper bound for the header without the names."""
_ENTRY_BYTES = 100
"""And for the header's entry of an array that only some models have."""
_TREE_SHARE, _LONE_TREE_SHARE, _SIGNATURE_SHARE = 0.12, 0.45, 0.35
"""Of the bytes above the least: for trees, for trees that rank alone, for further signatures."""
_EDGE_SHARE, _SCORER_SHARE = 0.2, 0.15
"""The largest shares for edge maps and for the scorer. A model without it uses the engine's."""
_IDLE_TREE_SHARE = 0.01
"""For trees whose vote has no weight."""
_ROOMY, _LEAST_TURNING, _TURNING_SHARE = 30_000, 9_000, 0.15
"""From so many spare bytes a place, so many, or else this share, go to keypoints at their own
angles."""
_VIEW_POWER = 0.5
"""A place's keypoints grow with its distinct views to this power: views overlap."""

TreeBytes = Callable[[int], int]
"""The stored size of so many leading trees."""


class Cut(NamedTuple):
    trees: int
    scorer: bool
    strangers: bool
    edge_maps: list[int]
    """For each place, how many of its leading photos keep theirs."""
    signatures: list[int]
    """For each place."""
    blocks: list[int]
    """Of 16 keypoints, for each place."""
    turning_signatures: list[int]
    turning_blocks: list[int]
    """The same for keypoints at their own angles: none, unless there is room for all places'."""


def default_size(run: Run) -> int:
    """Long place.toml files may use up a quarter of it, and beyond that add to it."""
    count = len(run.places)
    size = FIXED_BYTES + max(LEAST_PER_PLACE * count, min(MOST_PER_PLACE * count, AMPLE_BYTES))
    return size + max(0, _text_bytes(run) - size // 4)


def estimated_tree_bytes(run: Run) -> TreeBytes:
    """A generous guess, so that the default cut is known without converting anything."""
    sizes = starts_of([7 * len(tree.nodes) + 3 * len(tree.votes) for tree in run.ensemble.trees])
    return lambda count: 700 + int(sizes[count])


def least_size(run: Run, tree_bytes: TreeBytes) -> int:
    vocabulary = run.vocabulary
    stored_rows = len(run.references) + len(vocabulary.background)
    shared = vocabulary.projection.nbytes + vocabulary.offset.nbytes + run.profile_edges.nbytes
    shared += stored_rows * DIMENSIONS // 2 + len(vocabulary.background) // 8 + 12 + 2 * BLOCK
    marks = mark_arrays([place.marks for place in run.places], run.route)
    shared += sum(array.nbytes + _ENTRY_BYTES for array in marks.values())
    own = sum(
        12 + 4 * len(place.keypoints.photo_sizes) + place.signatures[:1].nbytes + 4
        + BLOCK_BYTES * min(LEAST_BLOCKS, -(-len(place.keypoints) // BLOCK))
        for place in run.places
    )  # fmt: skip
    return _HEADER_BYTES + _text_bytes(run) + shared + own + tree_bytes(1)


def plan_cut(run: Run, size: int, tree_bytes: TreeBytes) -> Cut:
    """Spend what `size` has above the least on trees, edge maps, signatures and keypoints."""
    spare = size - least_size(run, tree_bytes)
    fused = len(run.places[0].signatures) > 0
    share = _TREE_SHARE if run.settings.tree_weight else _IDLE_TREE_SHARE
    allowed = tree_bytes(1) + spare * (share if fused else _LONE_TREE_SHARE)
    trees = _largest(1, len(run.ensemble.trees), lambda count: tree_bytes(count) <= allowed)
    spare -= tree_bytes(trees) - tree_bytes(1)

    scorer_bytes = len(SCORER) + _ENTRY_BYTES
    scorer = scorer_bytes <= _SCORER_SHARE * spare
    stranger_bytes = _ENTRY_BYTES + sum(place.strangers.nbytes for place in run.places)
    strangers = stranger_bytes <= _SCORER_SHARE * spare
    edge_maps, edge_bytes = _choose_edge_maps(run, int(_EDGE_SHARE * spare))
    spare -= scorer * scorer_bytes + strangers * stranger_bytes + edge_bytes

    views = np.array([len(place.keypoints.photo_sizes) for place in run.places])
    each = run.places[0].signatures[:1].nbytes + 4
    roomy = len(run.places[0].turning_signatures) > 0 and spare >= _ROOMY * len(run.places)
    aside = max(int(spare * _TURNING_SHARE), _LEAST_TURNING * len(run.places)) if roomy else 0
    turning = [(p.turning_signatures, p.turning) for p in run.places]
    turning_signatures, turning_blocks = _spend(aside, turning, views, each, 0)
    spare -= each * sum(turning_signatures) + BLOCK_BYTES * sum(turning_blocks)
    spare -= 4 * len(turning) * roomy
    upright = [(p.signatures, p.keypoints) for p in run.places]
    signatures, blocks = _spend(spare, upright, views, each, 1)
    return Cut(
        trees, scorer, strangers, edge_maps, signatures, blocks, turning_signatures, turning_blocks
    )


def _choose_edge_maps(run: Run, allowed: int) -> tuple[list[int], int]:
    """Every place gets its first or none does, so that none is favoured. Also their bytes."""
    maps = sorted(
        (photo, place, 2 * cells)
        for place, own in enumerate(run.places)
        for photo, cells in enumerate(own.edge_counts.tolist())
    )
    counts, size = [0] * len(run.places), 2 * _ENTRY_BYTES + 4 * (len(maps) + 1)
    if size + sum(own for photo, _, own in maps if photo == 0) > allowed:
        return counts, 0
    for photo, place, own in maps:
        if size + own > allowed:
            break
        size += own
        counts[place] = photo + 1 if own else counts[place]
    return counts, size if any(counts) else 0


def _spend(
    spare: int,
    places: list[tuple[Signature, PlaceKeypoints]],
    views: NDArray[np.int64],
    each: int,
    paid: int,
) -> tuple[list[int], list[int]]:
    """Signatures and blocks for each place, beyond `paid` times the least that one can have."""
    # Every place's second signature comes before any third, and places of many views go first.
    further = sorted(
        (n, -views[p], p) for p, (own, _) in enumerate(places) for n in range(paid, len(own))
    )
    signatures = [min(paid, len(own)) for own, _ in places]
    for _, _, place in further[: max(0, int(spare * _SIGNATURE_SHARE / each))]:
        signatures[place] += 1
        spare -= each
    held = np.array([-(-len(keypoints) // BLOCK) for _, keypoints in places])
    least = np.minimum(held, paid * LEAST_BLOCKS)
    return signatures, _share_out(
        max(0, spare // BLOCK_BYTES), views**_VIEW_POWER, least, held
    ).tolist()


def cut_model(run: Run, cut: Cut, packed_trees: bytes = b"") -> bytes:
    """The model that a cut leaves. Without `packed_trees`, whoever runs it must vote for them."""
    places, background = run.places, pack_tree(run.vocabulary.background)
    # Each kind of keypoint is packed as if it were a place, with a kd-tree of its own.
    library = pack_library(
        [
            part
            for p, upright, turning in zip(places, cut.blocks, cut.turning_blocks, strict=True)
            for part in (
                p.keypoints.take(slice(upright * BLOCK)),
                replace(
                    p.turning.take(slice(turning * BLOCK)), photo_sizes=p.keypoints.photo_sizes[:0]
                ),
            )
        ]
    )
    library = library._replace(
        place_blocks=library.place_blocks[::2], place_photos=library.place_photos[::2]
    )
    kept = list(zip(places, cut.signatures, cut.turning_signatures, strict=True))
    signatures = [part for p, n, m in kept for part in (p.signatures[:n], p.turning_signatures[:m])]
    baselines = [part for p, n, m in kept for part in (p.baselines[:n], p.turning_baselines[:m])]
    rungs = run.settings.rungs
    if places:
        rungs = LEAN_LADDER if rungs == LADDER and not any(cut.turning_blocks) else rungs
        rungs = rungs if len(places[0].signatures) or run.extractor == 1 else for_trees_alone(rungs)
    else:
        signatures = [run.vocabulary.words().signature(run.references, 1)[None][:0]]
        baselines = [np.empty(0, np.float32)]
    arrays = {
        "projection": run.vocabulary.projection,
        "projection_offset": run.vocabulary.offset,
        "references": pack_blocks(run.references),
        "profile_edges": run.profile_edges,
        "trees": np.frombuffer(packed_trees, np.uint8),
        "signatures": signatures_by_part(np.concatenate(signatures)),
        "signature_baselines": np.concatenate(baselines),
        "place_signatures": starts_of([n + m for _, n, m in kept]),
        "background": background.codes,
        "background_splits": background.splits,
        **library._asdict(),
        "turning_blocks": np.array(cut.turning_blocks if any(cut.turning_blocks) else [], np.int32),
        **mark_arrays([place.marks for place in places], run.route),
        **_decision_arrays(run, cut),
    }
    manifest = {
        "format": FORMAT,
        "extractor": run.extractor,
        "requires": ["rungs", "traits", "turning"],
        "places": [place.name for place in places],
        "info": {str(index): place.info for index, place in enumerate(places) if place.info},
        "quality": [place.quality for place in places],
        "twins": run.twins,
        "settings": asdict(replace(run.settings, rungs=rungs)),
    }
    return encode_model(manifest, arrays)


def vocabulary_model(vocabulary: Vocabulary, settings: Settings) -> bytes:
    """A model with no places, to teach. It has no scorer, and so always gets the engine's own."""
    no_edges = np.empty((EDGES, 0), np.int16)
    run = Run(settings, vocabulary, vocabulary.codebook, no_edges, Ensemble([], 0), [])
    return cut_model(run, Cut(0, False, False, [], [], [], [], []))


def _decision_arrays(run: Run, cut: Cut) -> dict[str, NDArray[Any]]:
    """Those that the cut has room for. The scorer does without any that are missing."""
    arrays: dict[str, NDArray[Any]] = {}
    if cut.scorer:
        arrays["scorer"] = np.frombuffer(SCORER, np.uint8)
    if any(cut.edge_maps):
        kept = list(zip(run.places, cut.edge_maps, strict=True))
        counts = [p.edge_counts * (np.arange(len(p.edge_counts)) < n) for p, n in kept]
        cells = [p.edge_cells[: p.edge_counts[:n].sum()] for p, n in kept]
        arrays["edge_maps"] = np.concatenate(cells)
        arrays["photo_edges"] = starts_of(np.concatenate(counts).tolist())
    if cut.strangers:
        arrays["strangers"] = np.stack([place.strangers for place in run.places])
    return arrays


def default_cut(run: Run) -> Cut:
    return plan_cut(run, default_size(run), estimated_tree_bytes(run))


def _text_bytes(run: Run) -> int:
    """The manifest is JSON inside a JSON string, so it is escaped twice."""
    rows = [
        [place.name, place.quality] + ([{"00000": place.info}] if place.info else [])
        for place in run.places
    ]
    return len(json.dumps(json.dumps([rows, run.twins], separators=(",", ":"))))


def _largest(low: int, high: int, fits: Callable[[int], bool]) -> int:
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if fits(middle) else (low, middle - 1)
    return low


def _share_out(
    total: int, weights: NDArray[np.floating], least: NDArray[np.int64], most: NDArray[np.int64]
) -> NDArray[np.int64]:
    """Hand out `total` blocks one at a time, each to the place with fewest for its weight."""
    places = np.repeat(np.arange(len(weights)), most - least)
    counts = np.concatenate([np.arange(low, high) for low, high in zip(least, most, strict=True)])
    given = places[np.argsort((counts + 0.5) / weights[places], kind="stable")[:total]]
    return least + np.bincount(given, minlength=len(weights))
