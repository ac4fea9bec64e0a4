"""Training the network, on one small batch of synthetic scenes."""

import itertools

import numpy as np
import pytest

from placeprint import _core
from placeprint_bench.network.onnx_file import as_onnx
from placeprint_bench.network.sheets import KINDS, draw_sheet
from placeprint_export.exporting import check_network
from placeprint_trainer.views.textures import texture

torch = pytest.importorskip("torch")

from placeprint_bench.network import finishing, layers, learning, loss, views  # noqa: E402


@pytest.fixture(scope="module", autouse=True)
def _uncompiled():
    torch.set_num_threads(1)
    torch.manual_seed(0)
    with torch.compiler.set_stance("force_eager"):
        yield


@pytest.fixture(scope="module")
def scene():
    sheets = np.array([[draw_sheet(0, kind, n) for n in (0, 1)] for kind in range(len(KINDS))])
    return views.Renderer(torch.from_numpy(sheets), np.random.default_rng(5)).render(1)


def test_sheets_of_one_kit_differ_and_are_drawn_alike_each_time():
    for kind in range(len(KINDS)):
        assert np.array_equal(draw_sheet(0, kind, 1), draw_sheet(0, kind, 1))
        assert (draw_sheet(0, kind, 1) != draw_sheet(0, kind, 2)).mean() > 0.01


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_cell_s_truth_is_where_the_other_view_shows_the_same_point(scene, mirrored):
    scene = scene.reframed(mirrored)
    truth = loss.truth_of(scene, torch.zeros_like(scene.light, dtype=torch.bool))
    seen = truth.seen[0]
    x, y = (8 * truth.at[0, seen] + 1).long().T
    own = scene.points[0, :, 1::8, 1::8].flatten(1)[:, seen]
    gaps = (own - scene.points[1][:, y, x]).norm(dim=0) / (own.T - scene.eye[0]).norm(dim=1)
    assert seen.sum() > 200 and gaps.median() < 0.01
    assert (truth.at[0, seen] - loss._centres("cpu")[seen]).norm(dim=1).median() > 1


def test_it_learns_and_the_engine_then_gives_what_pytorch_does(scene, monkeypatch):
    monkeypatch.setattr(learning, "_WARM_UP", 3)
    pair = scene.take(torch.arange(2)).reframed(False)
    level = layers.levelled((pair.light / pair.light.mean() / 4).sqrt().clamp(0, 1))
    truth = loss.truth_of(pair, torch.zeros_like(level, dtype=torch.bool))
    network, chances = layers.Network(), []
    before = loss.loss_of(*network(level), truth)[1]
    learning.learn(network, itertools.repeat((level, truth)), 60, lambda _, c: chances.append(c))
    assert chances[0] > 3 * before

    codebook = finishing.fit_codebook(network, [level] * 6, 0)
    onnx = as_onnx(finishing.whole_layers(network), codebook)
    picture = texture(np.random.default_rng(0), 320, 240).clip(100, 255)
    check_network(onnx, picture)
    _, descriptors, worths = _core.Network(onnx).run(picture, 320, 240)
    with torch.no_grad():
        expected, odds = network(layers.levelled(torch.from_numpy(picture)[None, None] / 255))
    expected = torch.nn.functional.normalize(expected)[0].permute(1, 2, 0).numpy()
    assert (expected * descriptors).sum(2).mean() > 0.98 * _core.CELL_LENGTH
    assert np.corrcoef(odds.flatten(), worths.ravel())[0, 1] > 0.97
