"""The errors that placeprint raises. Each message names the cause and the way out."""

RAW_FILE = "is a camera's raw file. Export it as JPEG to use it."


class PlaceprintError(Exception):
    """The base of every error that placeprint raises."""


class ImageError(PlaceprintError):
    """A photo, an array or a folder of photos cannot be used."""


class TableError(ImageError):
    """A place.toml or the like cannot be read."""


class CameraError(PlaceprintError):
    """A camera cannot be opened, or has gone away."""


class ModelError(PlaceprintError):
    """A model file cannot be read, or a model cannot be made as asked."""


class RunError(PlaceprintError):
    """A run folder cannot be read or written."""


class ContentError(PlaceprintError):
    """A guide's settings, texts or media cannot be used."""


class WriteError(PlaceprintError):
    """A file cannot be written. Whatever was there before is still whole."""


class OptionError(PlaceprintError, ValueError):
    """An option has a value that means nothing."""


def cause(error: BaseException) -> str:
    """What went wrong, on one line and without the file name that the system adds."""
    text = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return " ".join(text.split()).rstrip(".")
