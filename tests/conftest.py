"""What most tests share: a small synthetic town, its run and its model."""

import math
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from placeprint import Recognizer
from placeprint_bench import town
from reference_cases import write_reference
from support import train_model

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs everything, so there a skip means that something was not tested."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"skipped in CI: {report.longrepr}"
    return report


def shared_folder(path):
    if not path.is_dir():
        pytest.skip(f"{path} is missing: point PLACEPRINT_PHOTOS at the photo sets")
    return path.resolve()


def photo_sets():
    return Path(os.environ.get("PLACEPRINT_PHOTOS", Path(__file__).parents[2] / "shared/places"))


@pytest.fixture(scope="session")
def photos():
    return shared_folder(photo_sets())


@pytest.fixture(scope="session")
def formats():
    return shared_folder(photo_sets().parent / "formats")


@pytest.fixture(scope="session")
def town_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("town")
    town.write_town(folder, places=6, views=2, strangers=4)
    (folder / "train" / town.place_name(0) / "place.toml").write_text(
        'title = "The <b>Old</b> Bakery"\ndescription = "Bread & <img src=x onerror=alert(1)>"\n'
        'link = "https://example.org/bakery"\nopened = 1902-05-01\n'
    )
    (folder / "train" / town.place_name(1) / "place.toml").write_text(
        'link = "javascript:alert(1)"\n'
    )
    train_model(folder / "train", folder)
    return folder


@pytest.fixture(scope="session")
def model(town_folder):
    return town_folder / "model.places"


@pytest.fixture(scope="session")
def recognizer(model):
    return Recognizer(model, math.inf)


@pytest.fixture(scope="session")
def reference(town_folder, tmp_path_factory):
    return write_reference(tmp_path_factory.mktemp("reference"), town_folder)


@pytest.fixture(scope="session")
def trained(photos, tmp_path_factory):
    """The folder with a real set's run and default model, trained when first asked for."""
    folders = {}

    def folder_of(name):
        if name not in folders:
            folders[name] = tmp_path_factory.mktemp(name)
            train_model(photos / name / "train", folders[name])
        return folders[name]

    return folder_of
