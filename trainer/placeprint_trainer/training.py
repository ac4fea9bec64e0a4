"""Training, stage by stage: from a folder of photos to a run folder."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from placeprint.errors import ImageError
from placeprint_trainer.calibration.holdout import try_held_back
from placeprint_trainer.calibration.places import calibrate, engine_of, with_tree_weight
from placeprint_trainer.calibration.taught import calibrate_taught
from placeprint_trainer.engine import Projected, pack_tree
from placeprint_trainer.growth import Basis, digest_of, find_basis, photos_of, recipe_of
from placeprint_trainer.marking.marker import Marker
from placeprint_trainer.options import Options, Ranking, Selection
from placeprint_trainer.parallel import Workers, single_threaded_libraries
from placeprint_trainer.photos.intake import Place, take_in
from placeprint_trainer.photos.listing import list_places
from placeprint_trainer.photos.locations import check_locations, with_gps
from placeprint_trainer.photos.overlay import find_overlay
from placeprint_trainer.photos.route import STOPS_FOLDER, route_order, write_stops
from placeprint_trainer.photos.taught import read_taught, with_taught
from placeprint_trainer.report import Report, build_report
from placeprint_trainer.run.contents import Run, TrainedPlace
from placeprint_trainer.run.folder import CACHE_FOLDER, PLACES_FOLDER, claim, write_run
from placeprint_trainer.run.history import History
from placeprint_trainer.run.marks import route_links
from placeprint_trainer.run.origin import write_origin
from placeprint_trainer.run.place_cache import PlaceCache, PlaceFeatures
from placeprint_trainer.selection.commonness import batch_ends
from placeprint_trainer.selection.library import PlaceKeypoints
from placeprint_trainer.selection.like_photos import align_photos
from placeprint_trainer.selection.shared_parts import demoted, lying_among
from placeprint_trainer.selection.worth import (
    Candidates,
    Weighed,
    detail_keypoints,
    keeps_all,
    keeps_details,
    order_by_worth,
    place_candidates,
    turning_keypoints,
    weigh_batch,
)
from placeprint_trainer.settings import Settings
from placeprint_trainer.shortlist.ensemble import Ensemble
from placeprint_trainer.shortlist.signatures import (
    find_look_alikes,
    place_signatures,
    signature_baselines,
)
from placeprint_trainer.views.cache import KeypointCache
from placeprint_trainer.views.keypoints import PhotoFeatures, project
from placeprint_trainer.vocabulary import Vocabulary

_SAMPLED_PHOTOS = 240
"""Photos that the vocabulary is fitted on, spread over the places."""
_GENERIC_PICTURES = 8
"""Synthetic pictures join them, so that one plain photo is enough to fit everything."""
_NEGATIVE_PHOTOS = 100

Item = TypeVar("Item")
Sample = list[tuple[int, PhotoFeatures[np.uint8]]]
"""Photos, each with its place."""
Sampled = list[tuple[int, Projected]]


@dataclass(frozen=True)
class _Job:
    places: Sequence[Place]
    cache: KeypointCache
    options: Options
    settings: Settings
    workers: Workers
    marker: Marker
    note: Callable[[str], None]
    place_cache: PlaceCache
    basis: Basis | None
    """None in a fresh training."""

    def rng(self, *stage: int) -> np.random.Generator:
        return np.random.default_rng([self.options.seed, *stage])

    def photos(self, index: int, most: int) -> list[PhotoFeatures[np.uint8]]:
        """A few of a place's photos, spread over its files, and a few that it was taught."""

        def spread(items: Sequence[Item]) -> Sequence[Item]:
            return items[:: max(-(-len(items) // most), 1)]

        place = self.places[index]
        filed = [photo for file in spread(place.files) for photo in self.cache.read(file, 0)]
        return [*spread(filed), *spread(place.taught)]


def train(
    photos: Path,
    folder: Path,
    options: Options,
    workers: Workers,
    on_skip: Callable[[str], None] = lambda message: None,
) -> Report:
    """Train on `photos` and write the run to `folder`. `on_skip` hears of each file left out."""
    notes: list[str] = []

    def note(message: str) -> None:
        notes.append(message)
        on_skip(message)

    if options.route and photos.is_file():
        with claim(folder):
            write_stops(photos, folder / STOPS_FOLDER)
        photos = folder / STOPS_FOLDER
    folders, settings = list_places(photos, note), Settings()
    marker = Marker(folders, note)
    if options.holdout and all(len(place.files) < 2 for place in folders):
        raise ImageError(
            f"{photos}: has one file for each place, so none can be held back. "
            "Add photos, or leave out --holdout."
        )
    taught = read_taught(options.taught)
    with claim(folder), single_threaded_libraries():
        overlay = find_overlay(folders) if options.route else None
        cache = KeypointCache(folder / CACHE_FOLDER, options.seed, settings, overlay)
        intake = take_in(
            folders, cache, options.holdout, options.seed, workers, note, marker.marked
        )
        if options.route:  # so that a wrong name is told before the work
            route_links({p.name: p.info for p in intake.places}, range(len(intake.places)))
        check_locations(intake.places, note)
        if options.gps:
            intake.places = workers.map("", with_gps, intake.places)
        intake.places = with_taught(intake.places, taught)
        place_cache = PlaceCache(folder / PLACES_FOLDER)
        basis = find_basis(folder, intake.places, options, settings)
        job = _Job(
            intake.places, cache, options, settings, workers, marker, note, place_cache, basis
        )
        run, shared, keys = _fit(job)
        known = basis.findings(keys) if basis else {}
        run, alike, findings = calibrate(run, job.photos, options.seed, workers, known)
        fitted = basis.history.fitted if basis else photos_of(job.places)
        history = History(recipe_of(options, settings), fitted, keys, findings)
        run = replace(calibrate_taught(run, taught), history=history)
        write_run(run, folder)
        write_origin(
            folder, photos, intake.files, {p.name: p.added for p in intake.places if p.added}
        )
        cache.keep_only(
            file for place in intake.places for file in (*place.files, *place.held_back)
        )
        place_cache.keep_only(keys)
        held_back = (
            try_held_back(engine_of(run), intake.places, workers) if options.holdout else None
        )
    return build_report(run, intake, len(known), alike, shared, held_back, notes)


def _fit(job: _Job) -> tuple[Run, list[float], list[str]]:
    """The run, not yet calibrated; the share of each place's keypoints that others have too; and
    the places' keys in the place cache."""
    vocabulary, sampled, turned = _learn_vocabulary(job)
    keys = _place_keys(job, vocabulary)
    weighed, described = _describe_places(job, vocabulary, sampled, keys)
    signatures = [features.signatures for features in described]
    turning_signatures = [features.turning_signatures for features in described]
    turning_baselines = signature_baselines(
        turning_signatures, turned, vocabulary.words(), job.settings.assignments
    )
    baselines = signature_baselines(
        signatures, sampled, vocabulary.words(), job.settings.assignments
    )
    look_alikes = find_look_alikes(signatures, baselines, job.workers)
    keypoints, shared = order_by_worth(weighed, look_alikes, vocabulary, job.workers)

    alone = job.options.shortlist is Ranking.TREES
    chosen, edges, ensemble = _grow_trees(job, vocabulary, keypoints)
    kept = slice(0 if alone else None)
    references = np.concatenate([vocabulary.codebook[kept], chosen])

    def with_shared_last(index: int, more: PlaceKeypoints) -> PlaceKeypoints:
        own = len(keypoints[index]) - len(shared[index])
        return demoted(more, lying_among(more, shared[index]), own)

    places = [
        TrainedPlace(
            place.name,
            place.added | place.info,
            0,
            keypoints[i].followed_by(with_shared_last(i, features.details)),
            features.signatures[kept, kept],
            baselines[i][kept],
            with_shared_last(i, features.turning),
            features.turning_signatures[kept, kept],
            turning_baselines[i][kept],
            features.edge_cells,
            features.edge_counts,
            features.cells,
            features.cell_counts,
            marks=features.marks,
        )
        for i, (place, features) in enumerate(zip(job.places, described, strict=True))
    ]
    settings = replace(job.settings, tree_weight=float(alone))
    route = route_order([p.name for p in job.places if p.files]) if job.options.route else []
    shares = [len(some) / max(len(own), 1) for some, own in zip(shared, keypoints, strict=True)]
    run = Run(settings, vocabulary, references, edges, ensemble, places, route=route)
    if not job.basis:
        run = with_tree_weight(run, job.photos, job.options.seed, job.workers)
    return run, shares, keys


def _grow_trees(
    job: _Job, vocabulary: Vocabulary, keypoints: Sequence[PlaceKeypoints]
) -> tuple[Projected, NDArray[np.int16], Ensemble]:
    """The references, their bins' edges and the trees."""
    if job.basis:
        return job.basis.references, job.basis.profile_edges, job.basis.ensemble
    from placeprint_trainer.shortlist.references import FUSED, LONE, PROFILED, choose_references

    projector = vocabulary.projector()

    def views_of(index: int) -> list[NDArray[np.int8]]:
        photos = job.places[index].read(job.cache)
        return [projector(view.descriptors[:PROFILED]) for photo in photos for view in photo.views]

    effort = LONE if job.options.shortlist is Ranking.TREES else FUSED
    return choose_references(
        keypoints, views_of, vocabulary.background, effort, job.rng(4), job.workers
    )


def _learn_vocabulary(job: _Job) -> tuple[Vocabulary, Sampled, Sampled]:
    """The vocabulary, and a sample of photos' keypoints: upright, and at their own angles."""
    sample = _sample_photos(job)
    vocabulary = job.basis.vocabulary if job.basis else _fit_vocabulary(job, sample)
    projector = vocabulary.projector()
    return (
        vocabulary,
        [(place, projector(photo.views[0].descriptors[:700])) for place, photo in sample],
        [(place, projector(photo.turning[0].descriptors)) for place, photo in sample],
    )


def _fit_vocabulary(job: _Job, sample: Sample) -> Vocabulary:
    # Only a fresh training needs scikit-learn, whose import is slow.
    from placeprint_trainer.vocabulary_fitting import fit_vocabulary, generic_features

    generic = job.workers.map(
        "", lambda index: generic_features(index, job.settings), range(_GENERIC_PICTURES)
    )
    with single_threaded_libraries():  # again, for those that the import has loaded
        return fit_vocabulary([photo for _, photo in sample], generic, len(job.places), job.rng(1))


def _sample_photos(job: _Job) -> Sample:
    """Every place's first photo before any place's second, and so on."""
    order = job.rng(0).permutation(len(job.places)).tolist()
    files = sorted((n, at) for at, p in enumerate(order) for n in range(len(job.places[p].files)))
    rounds: list[tuple[int, int, int, PhotoFeatures[np.uint8]]] = []
    for number, at in files[:_SAMPLED_PHOTOS]:
        place = job.places[order[at]]
        stills = job.cache.read(place.files[number], min(place.views, 3))[::4]
        rounds += [(number + still, at, order[at], photo) for still, photo in enumerate(stills)]
    rounds.sort(key=lambda row: row[:2])
    return [(place, photo) for _, _, place, photo in rounds[:_SAMPLED_PHOTOS]]


def _place_keys(job: _Job, vocabulary: Vocabulary) -> list[str]:
    """For each place, its key in the place cache."""
    count, photos = len(job.places), photos_of(job.places)
    common = digest_of(
        recipe_of(job.options, job.settings),
        keeps_all(count),
        keeps_details(count),
        job.cache.overlay.tobytes(),
        *(array.tobytes() for array in vars(vocabulary).values()),
    )
    return [digest_of(common, p.name, photos[p.name], job.marker.inputs(p)) for p in job.places]


def _describe_places(
    job: _Job, vocabulary: Vocabulary, sampled: Sampled, keys: Sequence[str]
) -> tuple[list[Weighed], list[PlaceFeatures]]:
    """A batch at a time, so that only what a run keeps builds up in memory."""
    projector, method = vocabulary.projector(), job.options.select
    codebook = vocabulary.words()
    background = pack_tree(vocabulary.background)
    wanted = sampled[: _NEGATIVE_PHOTOS if method is Selection.BOOSTED else 0]
    negatives = [(place, pack_tree(rows[:600])) for place, rows in wanted if len(rows)]

    count = len(job.places)

    def describe(index: int) -> tuple[Candidates, PlaceFeatures]:
        if job.basis and (kept := job.place_cache.read(keys[index])):
            return kept
        photos = job.places[index].read(job.cache)
        if not keeps_all(count):
            photos = [replace(photo, turning=()) for photo in photos]
        own = [project(photo, projector) for photo in photos]
        groups = align_photos(own, codebook, background)
        others = [tree for place, tree in negatives if place != index]
        candidates = place_candidates(own, groups, method, others, background, job.rng(2, index))
        notes: list[str] = []
        marks = job.marker.mark(job.places[index], own, groups, notes.append)
        upright = place_signatures(own, groups, codebook)
        turning = details = candidates.keypoints.take(np.empty(0, np.intp))
        turning_signatures = upright[:0]
        if keeps_all(count):
            turned = [replace(photo, views=photo.turning) for photo in own]
            turning = turning_keypoints(turned, groups, background)
            turning_signatures = place_signatures(turned, groups, codebook)
        if keeps_details(count):
            details = detail_keypoints(own, groups, background)
        edge_maps = [own[group.photos[0]].edge_map for group in groups]
        cells = [own[group.photos[0]].cells() for group in groups]
        maps = *_end_to_end(edge_maps), *_end_to_end(cells)
        rest = PlaceFeatures(upright, turning, turning_signatures, details, *maps, marks)
        for note in notes:
            job.note(note)
        if not notes:  # a cached place is not marked again, so its warnings would be lost
            job.place_cache.write(keys[index], candidates, rest)
        return candidates, rest

    weighed: list[Weighed] = []
    described: list[PlaceFeatures] = []
    rng, ends = job.rng(3), batch_ends(count)
    found: list[Candidates] = []
    with contextlib.closing(job.workers.stream(describe, range(count))) as outcomes:
        for index, (candidates, rest) in enumerate(
            job.workers.track("Linking views", outcomes, count)
        ):
            found.append(candidates)
            described.append(rest)
            if index in ends:
                weighed += weigh_batch(found, len(weighed), count, method, rng, job.workers)
                found = []
    return weighed, described


def _end_to_end(
    parts: Sequence[NDArray[np.uint16]],
) -> tuple[NDArray[np.uint16], NDArray[np.int32]]:
    """The parts joined, and the length of each."""
    return np.concatenate(parts), np.array([len(part) for part in parts], np.int32)
