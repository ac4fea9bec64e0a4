import itertools
from typing import BinaryIO

import click
import numpy as np
import torch

from placeprint_bench.network.finishing import fit_codebook, whole_layers
from placeprint_bench.network.layers import Network
from placeprint_bench.network.learning import batches, draw_sheets, learn
from placeprint_bench.network.onnx_file import as_onnx
from placeprint_bench.network.views import Renderer

_CODEBOOK_BATCHES = 12
COUNT = click.IntRange(1)


@click.command(context_settings={"show_default": True})
@click.argument("output", type=click.File("wb", atomic=True), metavar="FILE")
@click.option("--seed", default=0, type=click.IntRange(0))
@click.option("--steps", default=12_000, type=COUNT)
@click.option("--pairs", default=4, type=click.IntRange(2), help="Of views, in one step.")
@click.option("--repeats", default=40, type=COUNT, help="Steps that use one scene.")
@click.option("--sheets", default=200, type=click.IntRange(2), help="Of each kind.")
def train(output: BinaryIO, seed: int, steps: int, pairs: int, repeats: int, sheets: int) -> None:
    """Draw synthetic scenes, train the network on them, and write it to FILE.

    The one that ships is trainer/placeprint_trainer/network.onnx, from the defaults. A graphics
    processor is used if PyTorch finds one.
    """
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.manual_seed(seed)
    torch.backends.cudnn.benchmark = True
    renderer = Renderer(draw_sheets(seed, sheets, device), np.random.default_rng(seed))
    network, source = Network().to(device), batches(renderer, pairs, repeats)

    def report(step: int, chance: float) -> None:
        click.echo(
            f"Step {step:,} of {steps:,}: a cell finds its spot with a chance of {chance:.3f}."
        )

    learn(network, source, steps, report)
    levels = (level for level, _ in itertools.islice(source, _CODEBOOK_BATCHES))
    output.write(as_onnx(whole_layers(network), fit_codebook(network, levels, seed)))


if __name__ == "__main__":
    train()
