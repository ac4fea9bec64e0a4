import html
import shutil
from html.parser import HTMLParser

import pytest

from placeprint import Candidate, Result
from placeprint_bench.accuracy import Outcome, confidence_rows
from placeprint_bench.latency import Stream, percentiles
from placeprint_bench.town import facade, photograph, place_name
from support import assert_refused, cli, json_lines, train_model, write_places


def elements_of(page):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(page)
    return found


def test_evaluate_counts_each_kind_and_its_page_keeps_names_as_text(tmp_path):
    evil = '<script>alert("x")<b> $x^$'
    train_model(write_places(tmp_path / "train", {evil: facade(0), "b": facade(1)}), tmp_path)
    test = {
        evil: [photograph(0, 0), photograph(1, 0)],
        "b": [photograph(1, 1), photograph(70, 0)],
        "not trained": photograph(71, 0),
    }
    write_places(tmp_path / "test", test)
    write_places(tmp_path / "unknown", {"x": [photograph(72, 0), photograph(0, 1)]})
    done = cli(
        "evaluate",
        tmp_path / "model.places",
        tmp_path / "test",
        "--unknown",
        tmp_path / "unknown",
        "--json",
        "--report",
        tmp_path / "r.html",
    )
    (figures,) = json_lines(done)
    assert "not trained" in done.stderr and done.returncode == 0
    assert [
        figures[key]
        for key in ("photos", "named_right", "named_wrong", "unknown_photos", "unknown_named")
    ] == [4, 0.5, 0.25, 3, 1 / 3]
    assert [evil, "b", 1] in figures["confused"]
    assert {
        "min_confidence": 0.9,
        "named_right": 2,
        "named_wrong": 1,
        "unknown_named": 1,
    } in figures["trade"]

    page = (tmp_path / "r.html").read_text("utf-8")
    elements = elements_of(page)
    assert html.escape(evil) in page and not {"script", "b", "link"} & {tag for tag, _ in elements}
    sources = [attributes["src"] for tag, attributes in elements if tag == "img"]
    assert len(sources) == 1 + 3 and all(source.startswith("data:image/") for source in sources)


def test_evaluate_s_bad_input(model, town_folder, tmp_path):
    done = cli("evaluate", model, town_folder / "unknown")
    assert done.returncode == 0 and "all count as unknown" in done.stderr
    assert_refused(
        cli("evaluate", model, town_folder / "test", "--report", model), "not a page", status=2
    )
    test = shutil.copytree(town_folder / "test", tmp_path / "test")
    (test / place_name(0) / "view-1.jpg").write_bytes(b"")
    done = cli("evaluate", model, test)
    assert done.returncode == 1 and "view-1.jpg" in done.stderr and "11 of 11" in done.stdout


def test_bench_reports_speed_beside_accuracy(model, town_folder, tmp_path):
    arguments = "bench", model, town_folder / "test", "--queries", "20", "--budget-ms", "inf"
    done = cli(
        *arguments,
        "--peers",
        town_folder / "train",
        "--unknown",
        town_folder / "unknown",
        "--report",
        tmp_path / "b.html",
        "--json",
    )
    (figures,) = json_lines(done)
    assert (figures["queries"], figures["top1"], figures["budget_ms"]) == (24, 1, None)
    assert list(figures["latency_ms"]) == ["p50", "p90", "p99", "max"]
    assert (figures["unknown"]["queries"], figures["unknown"]["top1"]) == (20, None)
    budgets = [row["budget_ms"] / row["share_of_median"] for row in figures["budgets"]]
    assert budgets == pytest.approx([budgets[0]] * 8) and budgets[0] > 0
    sift, orb = figures["peers"].values()
    assert sift["queries"] == orb["queries"] == 12 and sift["top1"] == 1 and orb["top1"] > 0.5
    assert "Accuracy against budget".lower() in (tmp_path / "b.html").read_text("utf-8").lower()
    late = cli(*arguments[:-1], "0").stdout
    assert all(
        word in late
        for word in ("p99", "Cold start", "Peak memory", "SIMD path", "Throttled", "decoding")
    )


def test_a_stream_s_figures_by_hand():
    answers = [
        ("a", "a", "a"),
        ("a", "a", None),
        ("a", "b", "b"),
        ("b", "b", "b"),
        (None, "a", "a"),
    ]
    ours, peer = Stream(3, [1, 2, 3, 4, 9], answers), Stream(ms=[30, 60, 900])
    figures = ours.summary()
    assert [figures[key] for key in ("deadline_misses", "top1", "named_right")] == [2, 0.75, 0.5]
    assert (figures["named_wrong"], figures["unknown_named"], peer.times(ours)) == (0.25, 1, 20)


def test_confidence_is_shown_against_how_often_it_was_right():
    def outcome(place, confidence):
        return Outcome(None, place, Result(None, "unknown", confidence, [Candidate("a", 1)]))

    outcomes = [outcome("a", 1), outcome("a", 0.8), outcome("b", 0.7), outcome(None, 0.75)]
    assert confidence_rows(outcomes) == [
        ("0.7 to 0.9", "3", "75.0%", "33.3%"),
        ("0.98 to 1", "1", "100.0%", "100.0%"),
    ]


def test_percentiles_are_by_nearest_rank():
    assert percentiles(range(1, 201)) == {"p50": 100, "p90": 180, "p99": 198, "max": 200}


def test_the_demo_says_that_it_is_synthetic_and_gets_it_right(tmp_path):
    done = cli("demo", cwd=tmp_path)
    assert done.returncode == 0 and "synthetic" in done.stdout and not list(tmp_path.iterdir())
    assert "36 were named right and 0 wrong" in done.stdout and "0 got a name" in done.stdout


def test_reproduce_runs_every_method(tmp_path):
    write_places(
        tmp_path / "set/train", {f"${i}^": [facade(i), photograph(i, 5)] for i in range(3)}
    )
    write_places(tmp_path / "set/test", {f"${i}^": photograph(i, 0) for i in range(3)})
    (answer,) = json_lines(cli("reproduce", "set", "--json", cwd=tmp_path))
    rows = {row["method"]: row for row in answer["rows"]}
    assert len(rows) == 5 + 2 * 10 + 3 and all(
        0 <= row["accuracy"] <= 1 and row["ms"] >= 0 for row in rows.values()
    )
    for method in (
        "Image classifiers",
        "k-NN, all keypoints",
        "bag of words, all keypoints",
        "placeprint, both (default)",
    ):
        assert rows[method]["accuracy"] == 1
    assert [(tmp_path / name).read_bytes()[:4] for name in answer["figures"]] == [b"\x89PNG"] * 2
    assert_refused(cli("reproduce", tmp_path), "train/ and test/")
