"""The command line. Each package offers its commands through an entry point."""

import codecs
import contextlib
import errno
import glob
import os
import sys
import warnings
from collections.abc import Iterator
from importlib.metadata import distribution

import click

from placeprint.errors import OptionError, PlaceprintError, cause
from placeprint.extras import needing_extra
from placeprint.terminal import warn

# How C++, OpenCV, the system, the loader of libraries and Python's threads each say it.
_LOW_MEMORY = ("bad_alloc", "Insufficient memory", "Cannot allocate memory",
               "failed to map segment", "can't start new thread")  # fmt: skip


def main() -> None:
    if codecs.lookup(sys.getfilesystemencoding()).name == "ascii":
        # Names beyond ASCII are then UTF-8, which Python can be told only at its start.
        os.execv(
            sys.executable, [sys.executable, "-P", "-Xutf8", "-m", "placeprint", *sys.argv[1:]]
        )
    windows = os.name == "nt"
    # Windows would write a pipe or a file in a code page that lacks most names' letters.
    encoding = "utf-8" if windows and "PYTHONIOENCODING" not in os.environ else None
    for stream in sys.stdout, sys.stderr:
        stream.reconfigure(encoding=encoding, errors="backslashreplace")  # type: ignore[union-attr]
    arguments = with_wildcards_expanded(sys.argv[1:]) if windows else sys.argv[1:]
    warnings.filterwarnings("ignore", module="PIL")
    try:
        with _naming_low_memory(), needing_extra("site" if sys.argv[1:2] == ["site"] else "train"):
            _application(sys.argv[1:2])(arguments, prog_name="placeprint")
    except PlaceprintError as error:
        warn(error)
        sys.exit(2 if isinstance(error, OptionError) else 1)
    except OSError as error:
        # Windows calls a pipe that its reader has closed an invalid argument.
        closed = windows and error.errno == errno.EINVAL and not error.filename
        if closed or isinstance(error, BrokenPipeError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        else:
            warn(f"{error.filename or 'placeprint'}: {cause(error)}. Check the path and the disk.")
        sys.exit(1)


def with_wildcards_expanded(arguments: list[str]) -> list[str]:
    """Windows's shells leave `*`, `?` and `~` to the program.

    Click's own way also rewrites `$`, `%` and `[`, which passwords and file names hold.
    """
    expanded = []
    for argument in map(os.path.expanduser, arguments):
        wild = "*" in argument or "?" in argument
        found = glob.glob(argument.replace("[", "[[]"), recursive=True) if wild else []  # noqa: PTH207
        expanded += sorted(found) or [argument]
    return expanded


@contextlib.contextmanager
def _naming_low_memory() -> Iterator[None]:
    try:
        yield
    except PlaceprintError:
        raise
    except Exception as error:
        if not (isinstance(error, MemoryError) or any(s in str(error) for s in _LOW_MEMORY)):
            raise
        raise PlaceprintError(
            "There is not enough memory. Close other programs, or use fewer or smaller photos."
        ) from error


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
