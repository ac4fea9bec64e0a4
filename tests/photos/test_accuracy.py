"""The accuracy that the product promises, on real photos and with default settings."""

import math
import shutil

import cv2
import numpy as np
import pytest

from placeprint import Recognizer, Watcher
from placeprint.pictures.folders import files_by_place, photos_in
from placeprint_bench.accuracy import Labelled, labelled_photos, score_photos, summarize
from placeprint_bench.measurements import sift
from placeprint_bench.scorer.trials import overlaps_in
from placeprint_export.exporting import export_model
from placeprint_trainer.engine import NETWORK
from placeprint_trainer.options import Ranking
from support import load, train_model, write_video


def outcomes_of(recognizer, test, unknown=None):
    outcomes, errors = score_photos(recognizer, labelled_photos(test, unknown, recognizer.places))
    assert not errors
    return outcomes


def counts_of(recognizer, test, unknown=None):
    return summarize(outcomes_of(recognizer, test, unknown), len(recognizer.places))


@pytest.mark.parametrize(
    ("name", "part", "top1", "named", "wrong"),
    [
        ("stockholm", "test", 100, 98, 0),
        ("sheffield", "test", 98, 96.5, 0.5),
        ("sanfrancisco", "test", 92, 84, 1),
        ("paintings", "test", 98, 98, 0),
        ("holidays", "test", 92, 83, 0.5),
        ("gardens", "test", 98, 95, 2),
        ("gardens", "test-night", 93, 65, 0),
        ("tower-rooms", "test", 84, 69, 2),
        ("webcams-night", "test", 98, 93, 0),
        ("robot-seasons", "test", 98, 94, 0),
    ],
)
def test_right_or_silent_within_the_size(photos, trained, name, part, top1, named, wrong):
    recognizer = load(trained(name))
    counts = counts_of(recognizer, photos / name / part, photos / "unknown")
    assert 100 * counts.top1 >= top1 * counts.photos
    assert 100 * counts.named_right >= named * counts.photos
    assert 100 * counts.named_wrong <= wrong * counts.photos
    assert counts.unknown_named <= (3 if name == "sanfrancisco" else 1) < counts.unknown_photos
    count, size = len(recognizer.places), (trained(name) / "model.places").stat().st_size
    assert size - len(NETWORK) <= 150_000 + max(20_000 * count, min(120_000 * count, 4_000_000))


@pytest.mark.parametrize(
    "name",
    ["siblings", "overlay", "series", "hidden", "distant", "wide", "logos", "dim", "mirrored"],
)
def test_each_kind_of_hard_case(photos, tmp_path, name):
    case = photos.parent / "cases" / name
    train_model(case / "train", tmp_path)
    strangers = case / "unknown" if (case / "unknown").is_dir() else None
    counts = counts_of(load(tmp_path), case / "test", strangers)
    assert counts.named_right >= (0.8 if name == "hidden" else 0.9) * counts.photos
    assert counts.named_wrong == counts.unknown_named == 0


@pytest.mark.parametrize("name", ["stockholm", "sheffield", "paintings"])
def test_a_small_model_is_within_six_points(photos, trained, tmp_path, name):
    default, path = load(trained(name)), tmp_path / "small.places"
    limit = 100_000 + 6000 * len(default.places)
    export_model(trained(name) / "run", path, limit)
    full, small = (
        counts_of(r, photos / name / "test") for r in (default, Recognizer(path, math.inf))
    )
    assert path.stat().st_size <= limit and 100 * (full.top1 - small.top1) <= 6 * full.photos


def train_some(photos, trained, name, places, folder, **options):
    (folder / "photos").mkdir()
    for place in places:
        (folder / "photos" / place).symlink_to(photos / name / "train" / place)
    shutil.copytree(trained(name) / "run", folder / "run")
    train_model(folder / "photos", folder, **options)
    return load(folder)


@pytest.mark.parametrize("name", ["stockholm", "sheffield"])
def test_the_other_half_of_the_places_gets_no_name(photos, trained, tmp_path, name):
    half = list(files_by_place(photos / name / "train"))[::2]
    counts = counts_of(train_some(photos, trained, name, half, tmp_path), photos / name / "test")
    assert 100 * counts.unknown_named <= 4 * counts.unknown_photos > 0


@pytest.mark.parametrize("first", range(0, 50, 5))
def test_five_buildings_know_the_rest_of_their_city_for_strangers(photos, trained, tmp_path, first):
    five = list(files_by_place(photos / "stockholm/train"))[first : first + 5]
    recognizer = train_some(photos, trained, "stockholm", five, tmp_path)
    outcomes = outcomes_of(recognizer, photos / "stockholm/test")
    counts, overlaps = summarize(outcomes, 5), overlaps_in(photos / "stockholm")
    assert (counts.named_right, counts.unknown_photos) == (5, 45)
    for path, place, result in outcomes:
        assert place or result.place in (None, *overlaps[path.parent.name])


def test_a_model_of_one_place_ignores_strangers_of_any_size(photos, trained, tmp_path):
    recognizer = train_some(photos, trained, "stockholm", ["building-01"], tmp_path)
    others = [
        Labelled(path, None)
        for name in ("sanfrancisco", "holidays", "paintings")
        for path in photos_in(photos / name / "test")
    ]
    counts = summarize(
        outcomes_of(recognizer, photos / "stockholm/test", photos / "unknown")
        + score_photos(recognizer, others)[0],
        1,
    )
    assert counts.named_right == 1 and 100 * counts.unknown_named <= counts.unknown_photos


def test_the_trees_alone_make_a_shortlist(photos, trained, tmp_path):
    places = files_by_place(photos / "stockholm/train")
    counts = counts_of(
        train_some(photos, trained, "stockholm", places, tmp_path, shortlist=Ranking.TREES),
        photos / "stockholm/test",
    )
    assert counts.shortlisted >= 0.9 * counts.photos


@pytest.mark.parametrize("warp", sift.WARPS)
def test_our_sift_matches_as_well_as_opencv_s(photos, warp):
    frames = [sift.frame_of(path) for path in photos_in(photos / "stockholm/test")[::5]]
    ours, theirs = (
        sum(sift.correct_matches(e, frame, sift.WARPS[warp]) for frame in frames)
        for e in (sift.ours, sift.opencv)
    )
    assert ours >= theirs > 500


def test_watching_a_video_of_real_photos(photos, trained, tmp_path):
    paths = [*photos_in(photos / "stockholm/test")[:2], photos / "unknown/zurich-000.jpg"]
    frames = [
        np.dstack([cv2.resize(sift.frame_of(path), (640, 480))] * 3)
        for path in paths
        for _ in range(15)
    ]
    sightings = Watcher(load(trained("stockholm")), hold=1).watch(
        write_video(tmp_path / "walk.mp4", frames)
    )
    assert [sighting.place for sighting in sightings] == ["building-01", "building-02", None]
