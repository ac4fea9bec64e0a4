"""The command line. Each package offers its commands through an entry point."""

import os
import sys
import warnings
from importlib.metadata import distribution

import click

from placeprint.errors import OptionError, PlaceprintError, cause
from placeprint.terminal import warn

_TRAIN_EXTRA = {"filelock", "joblib", "matplotlib", "onnx", "safetensors", "scipy",
                "skl2onnx", "sklearn", "threadpoolctl"}  # fmt: skip


def main() -> None:
    for stream in sys.stdout, sys.stderr:
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    warnings.filterwarnings("ignore", module="PIL")
    try:
        _application(sys.argv[1:2])(prog_name="placeprint")
    except PlaceprintError as error:
        warn(error)
        sys.exit(2 if isinstance(error, OptionError) else 1)
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in _TRAIN_EXTRA:
            raise
        warn('This needs the "train" extra. In placeprint\'s folder, run: pip install ".[train]"')
        sys.exit(1)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        warn(f"{error.filename or 'placeprint'}: {cause(error)}. Check the path and the disk.")
        sys.exit(1)


def _application(asked: list[str]) -> click.Group:
    """With only the command asked for, if there is one, so that no other's imports are paid for."""
    offered = distribution("placeprint").entry_points.select(group="placeprint.commands")
    wanted = [command for command in offered if command.name in asked] or offered
    group = click.Group(
        commands={command.name: command.load() for command in wanted},
        help="Name the place in a photo, offline and within a fixed time.",
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    return click.version_option(package_name="placeprint")(group)
