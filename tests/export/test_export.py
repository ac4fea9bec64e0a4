import math
import re
import zlib

import numpy as np
import onnx
import pytest

from placeprint import ModelError, OptionError, Recognizer
from placeprint.forest import Forest
from placeprint_bench.town import photograph, place_name
from placeprint_export import exporting
from placeprint_export.commands.export import parse_size
from placeprint_export.onnx_trees import pack_trees
from placeprint_trainer.run.folder import read_run
from support import assert_refused, cli


def test_export_prints_the_size_and_keeps_to_the_default_size(town_folder, model, tmp_path):
    done = cli("export", town_folder / "run", "-o", tmp_path / "m.places")
    assert f"6 places, {model.stat().st_size / 1000:,.1f} kB." in done.stdout
    assert len(done.stdout.splitlines()) == 1
    listed = cli("inspect", model).stdout
    assert all(part in listed for part in ("references", "trees", "signatures", "library", "total"))
    assert (tmp_path / "m.places").read_bytes() == model.read_bytes()
    assert model.stat().st_size <= 6 * 120_000 + 150_000


def test_onnxruntime_votes_as_the_trainer_does_even_on_a_threshold(town_folder):
    run = read_run(town_folder / "run")
    features = run.profile_edges.shape[1] * 3
    packed = zlib.decompress(pack_trees(run.ensemble, features))
    onnx.checker.check_model(onnx.load_from_string(packed))
    forest, rng = Forest(packed), np.random.default_rng(0)
    nodes = np.concatenate([tree.nodes for tree in run.ensemble.trees])
    for _ in range(20):
        profiles, order = np.zeros((1, features), np.float32), rng.permutation(nodes)
        profiles[0, order[:, 0]] = order[:, 1] + rng.integers(0, 2, len(order))
        assert np.array_equal(forest(profiles), run.ensemble.vote(profiles))


def test_a_model_that_scores_differently_is_not_written(town_folder, tmp_path, monkeypatch):
    monkeypatch.setattr(
        exporting,
        "pack_trees",
        lambda ensemble, features: pack_trees(ensemble.leading(1), features),
    )
    with pytest.raises(ModelError, match="differ"):
        exporting.export_model(town_folder / "run", tmp_path / "m.places")
    assert not list(tmp_path.iterdir())


def test_max_size_is_met_from_the_least_up(town_folder, model, tmp_path):
    run, path = town_folder / "run", tmp_path / "m.places"
    done = cli("export", run, "-o", path, "--max-size", "10kB")
    assert_refused(done, "The least is")
    least = int(re.search(r"least is (\d+)", done.stderr)[1])
    with pytest.raises(ModelError):
        exporting.export_model(run, path, least - 1)
    counts = []
    for limit in least, least + 1234, 190_000, 300_000:
        counts.append(sum(exporting.export_model(run, path, limit).core.counts()[0]))
        assert 0.95 * limit < path.stat().st_size <= limit
        if limit >= 190_000:
            assert Recognizer(path, math.inf).recognize(photograph(4, 0)).place == place_name(4)
    assert counts == sorted(counts) and counts[-1] < sum(Recognizer(model).model.core.counts()[0])


def test_export_replaces_only_a_model(town_folder, tmp_path):
    (tmp_path / "thesis.doc").write_text("years of work")
    assert_refused(cli("export", town_folder / "run", "-o", tmp_path / "thesis.doc"), "not a model")
    assert_refused(cli("export", town_folder / "run", "-o", tmp_path), "not a plain file")
    assert_refused(
        cli("export", town_folder / "run", "-o", tmp_path / "m", "--budget-ms", "0"),
        "budget",
        status=2,
    )
    assert [path.read_text() for path in tmp_path.iterdir()] == ["years of work"]


@pytest.mark.parametrize(
    ("text", "size"),
    [("300kB", 300_000), ("300 KB", 300_000), ("1.1M", 1_100_000), ("2KiB", 2048), ("512", 512)],
)
def test_sizes(text, size):
    assert parse_size(text) == size


@pytest.mark.parametrize("text", ["", "big", "-1kB", "1,5MB", "3kb/s"])
def test_unclear_sizes_are_refused(text):
    with pytest.raises(OptionError):
        parse_size(text)
