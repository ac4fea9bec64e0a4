"""Fitting a run into a model's size limit: how many trees, signatures and keypoints it keeps."""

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
    cell_words,
    pack_blocks,
    pack_tree,
    signatures_by_part,
)
from placeprint_trainer.run.contents import Run
from placeprint_trainer.run.marks import mark_arrays, route_links
from placeprint_trainer.run.model_file import encode_model
from placeprint_trainer.selection.library import PlaceKeypoints, pack_library, starts_of
from placeprint_trainer.settings import LADDER, LEAN_LADDER, Settings, for_trees_alone
from placeprint_trainer.shortlist.ensemble import Ensemble
from placeprint_trainer.vocabulary import Vocabulary

FIXED_BYTES, LEAST_PER_PLACE, MOST_PER_PLACE, AMPLE_BYTES = 148_000, 19_800, 119_000, 3_960_000
"""The default size is just under 150 kB, plus a share for each place: 120 kB, or less if the shares
would pass 4 MB, but never under 20 kB. The network comes on top."""
BLOCK_BYTES = BLOCK * (DIMENSIONS // 2 + 4 + 2) + 2
"""Codes, poses, photo numbers and traits, and a cut of the kd-tree."""
LEAST_BLOCKS = 2
"""The fewest blocks of a place. With under 32 keypoints, hardly any frame would match it."""
_HEADER_BYTES = 5500
"""An upper bound for the header without the names."""
_ENTRY_BYTES = 100
"""And for the header's entry of an array that only some models have."""
_TREE_SHARE, _LONE_TREE_SHARE, _SIGNATURE_SHARE = 0.12, 0.45, 0.35
"""Shares of the bytes above the minimum size: for trees, for trees without signatures, and for each
place's further signatures."""
_EDGE_SHARE, _SCORER_SHARE = 0.2, 0.15
"""The largest shares for edge maps and for the scorer. A model without it uses the engine's."""
_CELL_SHARE, _CELL_LEAVES = 0.3, (5, 4, 3, 2)
"""The largest share for the network's cells, and the leaves of them that a photo may keep."""
_BESIDE_NETWORK, _BESIDE_NETWORK_PER_PLACE = 100_000, 12_000
"""The network is left out unless so many spare bytes remain. SIFT would lose more than it gives."""
_IDLE_TREE_SHARE = 0.01
"""For trees whose vote has no weight."""
_ROOMY, _LEAST_TURNING, _TURNING_SHARE = 30_000, 9_000, 0.15
"""With _ROOMY spare bytes a place, keypoints at their own angles get _TURNING_SHARE of the spare
bytes, and at least _LEAST_TURNING a place."""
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
    network: bool
    cells: list[int]
    """Likewise for the network's cells."""
    cell_words: int
    """The most that a photo keeps of those."""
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
    return size + len(run.network) + max(0, _text_bytes(run) - size // 4)


def estimated_tree_bytes(run: Run) -> TreeBytes:
    """A generous guess, so that the default cut is known without converting anything."""
    sizes = starts_of([7 * len(tree.nodes) + 3 * len(tree.votes) for tree in run.ensemble.trees])
    return lambda count: 700 + int(sizes[count])


def least_size(run: Run, tree_bytes: TreeBytes) -> int:
    vocabulary = run.vocabulary
    stored_rows = len(run.references) + len(vocabulary.background)
    shared = vocabulary.projection.nbytes + vocabulary.offset.nbytes + run.profile_edges.nbytes
    shared += stored_rows * DIMENSIONS // 2 + len(vocabulary.background) // 8 + 12 + 2 * BLOCK
    marks = _mark_arrays(run)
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
    network_bytes = (
        len(run.network) + 3 * _ENTRY_BYTES + 4 * sum(len(p.cell_counts) + 1 for p in run.places)
    )
    needed = network_bytes + _BESIDE_NETWORK + _BESIDE_NETWORK_PER_PLACE * len(run.places)
    for_cells = int(_CELL_SHARE * (spare - network_bytes)) if run.network and spare >= needed else 0
    cells, words, cell_bytes = _choose_cells(run, for_cells)
    network = any(cells)
    spare -= network * network_bytes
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
    spare -= scorer * scorer_bytes + strangers * stranger_bytes + edge_bytes + cell_bytes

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
        trees,
        scorer,
        strangers,
        edge_maps,
        network,
        cells,
        words,
        signatures,
        blocks,
        turning_signatures,
        turning_blocks,
    )


def _choose_photos(words: list[NDArray[np.int32]], allowed: int) -> tuple[list[int], int]:
    """How many of each place's leading photos can keep their 16-bit words, and the bytes of those.

    Every place gets its first or none does, so that none is favoured.
    """
    photos = sorted(
        (photo, place, 2 * count)
        for place, own in enumerate(words)
        for photo, count in enumerate(own.tolist())
    )
    counts, size = [0] * len(words), 0
    if sum(own for photo, _, own in photos if photo == 0) > allowed:
        return counts, 0
    for photo, place, own in photos:
        if size + own > allowed:
            break
        size += own
        counts[place] = photo + 1 if own else counts[place]
    return counts, size


def _choose_edge_maps(run: Run, allowed: int) -> tuple[list[int], int]:
    starts = 2 * _ENTRY_BYTES + 4 * (1 + sum(len(place.edge_counts) for place in run.places))
    counts, size = _choose_photos([place.edge_counts for place in run.places], allowed - starts)
    return counts, size + starts * any(counts)


def _choose_cells(run: Run, allowed: int) -> tuple[list[int], int, int]:
    """How many photos of each place keep cells, the 16-bit words that a photo keeps, and all bytes.

    The cells of each photo are reduced first, and photos are dropped only after that.
    """
    if not allowed:
        return [0] * len(run.places), 0, 0
    for leaves in _CELL_LEAVES:
        most = cell_words(run.network, leaves)
        words = [np.minimum(place.cell_counts, most) for place in run.places]
        if 2 * sum(int(own.sum()) for own in words) <= allowed:
            break
    counts, size = _choose_photos(words, allowed)
    return counts, most, size


def _spend(
    spare: int,
    places: list[tuple[Signature, PlaceKeypoints]],
    views: NDArray[np.int64],
    each: int,
    paid: int,
) -> tuple[list[int], list[int]]:
    """Shares `spare` bytes out as signatures, of `each` bytes, and blocks. With `paid` = 1, each
    place's minimum is already counted."""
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
    library = pack_library(
        [p.keypoints.take(slice(n * BLOCK)) for p, n in zip(places, cut.blocks, strict=True)],
        [p.turning.take(slice(n * BLOCK)) for p, n in zip(places, cut.turning_blocks, strict=True)],
    )
    kept = list(zip(places, cut.signatures, cut.turning_signatures, strict=True))
    signatures = [part for p, n, m in kept for part in (p.signatures[:n], p.turning_signatures[:m])]
    baselines = [part for p, n, m in kept for part in (p.baselines[:n], p.turning_baselines[:m])]
    rungs = run.settings.rungs
    if places:
        rungs = LEAN_LADDER if rungs == LADDER and not any(cut.turning_blocks) else rungs
        rungs = rungs if len(places[0].signatures) else for_trees_alone(rungs)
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
        **_mark_arrays(run),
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
    return cut_model(run, Cut(0, False, False, [], bool(run.network), [], 0, [], [], [], []))


def _mark_arrays(run: Run) -> dict[str, NDArray[Any]]:
    links = route_links({place.name: place.info for place in run.places}, run.route)
    return mark_arrays([place.marks for place in run.places], run.route, links)


def _decision_arrays(run: Run, cut: Cut) -> dict[str, NDArray[Any]]:
    """Those that the cut has room for. The scorer does without any that are missing."""
    arrays: dict[str, NDArray[Any]] = {}
    if cut.scorer:
        arrays["scorer"] = np.frombuffer(SCORER, np.uint8)
    if any(cut.edge_maps):
        kept = [(p.edge_cells, p.edge_counts) for p in run.places]
        arrays["edge_maps"], arrays["photo_edges"] = _leading(kept, cut.edge_maps)
    if cut.network:
        kept = [(p.cell_words, p.cell_counts) for p in run.places]
        arrays["network"] = np.frombuffer(run.network, np.uint8)
        arrays["cells"], arrays["photo_cells"] = _leading(kept, cut.cells, cut.cell_words)
    if cut.strangers:
        arrays["strangers"] = np.stack([place.strangers for place in run.places])
    return arrays


def _leading(
    places: list[tuple[NDArray[np.uint16], NDArray[np.int32]]],
    photos: list[int],
    most: int | None = None,
) -> tuple[NDArray[np.uint16], NDArray[np.int32]]:
    """Up to `most` words of each place's leading photos, end to end, and their starts."""
    parts = [
        part[: most if photo < kept else 0]
        for (words, counts), kept in zip(places, photos, strict=True)
        for photo, part in enumerate(np.split(words, counts.cumsum())[:-1])
    ]
    return np.concatenate([np.empty(0, np.uint16), *parts]), starts_of([*map(len, parts)])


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
