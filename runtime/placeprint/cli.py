"""The command line. Each package offers its commands through an entry point."""

import os
import sys
import warnings
from importlib.metadata import distribution

import typer

from placeprint.errors import OptionError, PlaceprintError, cause
from placeprint.terminal import warn

_TRAIN_EXTRA = {"filelock", "joblib", "matplotlib", "onnx", "safetensors", "scipy", "skl2onnx", "sklearn", "threadpoolctl"}  # fmt: skip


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


def _application(asked: list[str]) -> typer.Typer:
    """With only the command asked for, if there is one, so that no other's imports are paid for."""
    package = distribution("placeprint")
    application = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )

    @application.callback(invoke_without_command=True)
    def placeprint(
        version: bool = typer.Option(False, "--version", help="Print the version."),
    ) -> None:
        """Name the place in a photo, offline and within a fixed time."""
        if version:
            print(package.version)
            raise typer.Exit

    commands = package.entry_points.select(group="placeprint.commands")
    for command in [command for command in commands if command.name in asked] or commands:
        application.command(command.name)(command.load())
    return application
