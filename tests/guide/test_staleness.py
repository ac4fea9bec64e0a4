"""`site` with a model that is older than the photo folder."""

import os
import shutil

import pytest

from placeprint_bench import town
from site_support import publish


@pytest.fixture(autouse=True)
def photos(town_folder, tmp_path):
    return shutil.copytree(town_folder / "train", tmp_path / "photos")


def test_a_rehang_without_a_training_is_named(model, photos, tmp_path):
    assert not any("older" in note for note in publish(model, tmp_path, {})[1].notes)
    shutil.rmtree(photos / "Elm Bakery")
    town.save_photo(photos / "Old Museum 2/a.jpg", town.facade(7))
    town.save_photo(photos / "Loose.jpg", town.facade(8))
    town.save_photo(photos / "Loose-small.jpg", town.facade(8)[::2, ::2])
    sheet = "place,title\nOld Museum 2,A\nElm Bakery,B\nOld Museum 3,C\nNorth Hotl,D"
    guide, remarks = publish(model, tmp_path, {"places.csv": sheet})
    older, unknown, mistyped = remarks.faults
    assert f"{model}: is older than {photos}." in older
    assert 'not in the guide: "Old Museum 2", "Loose". Removed, and now off display: "Elm' in older
    assert "Did you mean" not in unknown and mistyped.endswith('Did you mean "North Hotel"?')
    assert guide["places"]["Elm Bakery"] == {"offDisplay": True}


def test_a_photo_that_was_saved_after_the_export_is_noted(model, photos, tmp_path):
    later = model.stat().st_mtime + 60
    os.utime(photos / "Mill Theatre/front.jpg", (later, later))
    _, remarks = publish(model, tmp_path, {})
    assert 'With photos saved since: "Mill Theatre".' in remarks.notes[0] and not remarks.faults
