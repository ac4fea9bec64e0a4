"""What a trained model does in the hard cases, on the synthetic town."""

import shutil

import cv2
import numpy as np
import pytest
from safetensors.numpy import load_file

from placeprint_bench.town import facade, photograph, place_name
from placeprint_trainer.calibration.tree_weight import fit_tree_weight
from placeprint_trainer.options import Ranking, Selection
from placeprint_trainer.run.folder import read_run
from support import assert_refused, cli, load, train_model, write_places


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("shortlist", Ranking)
def test_models_of_one_and_two_places(tmp_path, count, shortlist):
    train_model(
        write_places(tmp_path / "photos", {str(i): facade(i) for i in range(count)}),
        tmp_path,
        shortlist=shortlist,
    )
    recognizer = load(tmp_path)
    assert [recognizer.recognize(photograph(i, 0)).place for i in range(count)] == ["0", "1"][
        :count
    ]
    assert [recognizer.recognize(photograph(i, 0)).place for i in range(50, 90)] == [None] * 40


@pytest.mark.parametrize("select", Selection)
@pytest.mark.parametrize("shortlist", Ranking)
def test_every_combination_exports_and_runs(town_folder, tmp_path, select, shortlist):
    shutil.copytree(town_folder / "run", tmp_path / "run")
    train_model(town_folder / "train", tmp_path, select=select, shortlist=shortlist)
    recognizer = load(tmp_path)
    results = [recognizer.recognize(photograph(i, 0)) for i in range(6)]
    assert [result.place for result in results] == [place_name(i) for i in range(6)]
    assert sum(result.shortlist[0] == result.place for result in results) >= 5
    own, default = (load_file(folder / "model.places") for folder in (tmp_path, town_folder))
    alone = shortlist is Ranking.TREES
    assert (own["signature_baselines"].size == 0) == bool(recognizer.model.core.trees()) == alone
    same = np.array_equal(own["library"], default["library"])
    assert same == (select is Selection.PAGERANK and not alone)


def test_the_report_and_ambiguity(tmp_path):
    wall = np.full((480, 640, 3), 200, np.uint8)
    places = {"twin a": facade(0), "twin b": facade(0), "wall": wall, "fine": facade(1)}
    report = train_model(write_places(tmp_path / "photos", places), tmp_path)
    assert (report.plain, report.twins) == (["wall"], [("twin a", "twin b")])
    assert report.filed_twice == [
        [tmp_path / "photos/twin a/0.jpg", tmp_path / "photos/twin b/0.jpg"]
    ]
    assert "fine" not in "\n".join(report.lines())
    for shot in range(4):
        result = load(tmp_path).recognize(photograph(0, shot))
        assert (result.place, result.reason) == (None, "ambiguous")
        assert {candidate.place for candidate in result.candidates[:2]} == {"twin a", "twin b"}


def test_three_copies_of_a_place_are_ambiguous_too(tmp_path):
    places = {str(gain): (facade(1) * gain).astype(np.uint8) for gain in (1, 0.9, 0.8)}
    assert len(train_model(write_places(tmp_path / "photos", places), tmp_path).twins) == 3
    assert load(tmp_path).recognize(photograph(1, 0)).reason == "ambiguous"


def test_a_model_of_one_blank_photo_names_nothing(tmp_path):
    report = train_model(
        write_places(tmp_path / "photos", {"wall": np.zeros((90, 90, 3), np.uint8)}), tmp_path
    )
    assert report.plain == ["wall"] and load(tmp_path).recognize(facade(0)).reason == "unknown"


@pytest.mark.parametrize(("central", "aside"), [(0, 1), (1, 0), (4, 2)])
def test_of_two_side_by_side_the_central_one_is_named(recognizer, central, aside):
    frame = np.full((900, 1700, 3), 120, np.uint8)
    frame[210:690, :640] = facade(aside)
    frame[270:630, 660:1140] = cv2.resize(facade(central), (480, 360), interpolation=cv2.INTER_AREA)
    result = recognizer.recognize(frame)
    assert [result.place, result.candidates[1].place] == [place_name(central), place_name(aside)]


def in_a_case(index):
    picture = facade(500).copy()
    picture[110:350, 160:480] = cv2.resize(facade(index), (320, 240), interpolation=cv2.INTER_AREA)
    return picture


def with_a_sign(index):
    picture = facade(index).copy()
    x = 20 + index * 53 % 380
    picture[300:460, x : x + 220] = facade(600)[300:460, 100:320]
    return picture


def seen_aside(picture):
    return cv2.warpAffine(picture, np.array([[0.8, 0.05, 40], [-0.06, 0.85, 50]]), (640, 480))


@pytest.mark.parametrize(
    ("shared", "sharers"), [(in_a_case, 8), (in_a_case, 3), (with_a_sign, 8), (with_a_sign, 4)]
)
def test_what_many_places_share_does_not_decide(tmp_path, shared, sharers):
    pictures = {str(i): (shared if i < sharers else facade)(i) for i in range(8)}
    train_model(write_places(tmp_path / "photos", pictures), tmp_path)
    recognizer = load(tmp_path)
    assert [
        recognizer.recognize(seen_aside(picture)).place for picture in pictures.values()
    ] == list(pictures)
    assert [recognizer.recognize(seen_aside(shared(i))).place for i in range(40, 48)] == [None] * 8


def test_holdout_tests_on_whole_files_that_were_not_trained_on(tmp_path):
    # No two photos of "mixed" show one building, so only a leak could name its held-back one.
    places = {
        "a": [facade(0)[10 * shot :, 30 * shot :] for shot in range(5)],
        "mixed": [facade(i) for i in range(1, 6)],
        "single": facade(9),
    }
    done = cli(
        "train",
        write_places(tmp_path / "photos", places),
        "-o",
        tmp_path / "run",
        "--holdout",
        "0.2",
    )
    assert "Trained on 9 files" in done.stdout
    assert (
        "2 held-back photos" in done.stdout and "named right 50.0%, named wrong 0.0%" in done.stdout
    )
    assert_refused(
        cli("train", tmp_path / "photos", "-o", tmp_path / "run", "--holdout", "20"),
        "0.2",
        status=2,
    )
    assert_refused(
        cli("train", tmp_path / "photos/a", "-o", tmp_path / "run", "--holdout", "0.2"),
        "none can be held back",
    )


def test_training_notes_what_each_place_s_strangers_gather(tmp_path):
    symmetric = np.hstack([facade(2)[:, :320], facade(2)[:, 319::-1]])
    places = {"a": in_a_case(0), "b": in_a_case(1), "c": facade(3), "symmetric": symmetric}
    train_model(write_places(tmp_path / "photos", places), tmp_path)
    mirrored, first, third = np.transpose([p.strangers for p in read_run(tmp_path / "run").places])
    assert mirrored[3] > 5 * mirrored[2] and first[0] == first[1] > 5 * first[2]
    assert (third < first[2:].max() + 1).all()


def test_the_trees_get_a_weight_only_if_they_rank_better():
    rng, places = np.random.default_rng(0), list(range(60))
    similarity, noise = np.eye(60) + rng.normal(0, 0.6, (60, 60)), rng.normal(0, 9, (60, 60))
    for votes, useful in (noise, False), (noise + 40 * np.eye(60), True):
        cues = list(zip(similarity.tolist(), votes.tolist(), strict=True))
        assert (fit_tree_weight(cues, places) > 0) == useful
