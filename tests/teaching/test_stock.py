"""Teaching with no trained model."""

import json
import math
from dataclasses import asdict

import pytest
from safetensors.numpy import load_file

from placeprint import OptionError, Recognizer
from placeprint.model import STOCK, read_model
from placeprint_bench.town import facade, photograph, save_photo
from placeprint_trainer.engine import NETWORK
from placeprint_trainer.settings import Settings
from support import assert_refused, cli, json_lines


def test_the_stock_vocabulary_has_today_s_network_and_settings():
    remedy = "Run `python -m placeprint_bench.measurements stock runtime/placeprint/stock.places`."
    same_network = load_file(STOCK)["network"].tobytes() == NETWORK
    assert same_network, remedy
    settings = json.loads(json.dumps(asdict(Settings())))
    assert read_model(STOCK).manifest["settings"] == settings, remedy


def test_the_stock_vocabulary_knows_nothing_until_it_is_taught(tmp_path):
    recognizer = Recognizer(None, math.inf, taught=tmp_path / "a.own")
    assert recognizer.places == [] and recognizer.recognize(facade(0)).reason == "unknown"
    for n in range(3):
        recognizer.teach(f"front {n}", facade(n))
    again = Recognizer(None, math.inf, taught=tmp_path / "a.own")
    names = [again.recognize(photograph(n, 0)).place for n in range(5)]
    assert names == ["front 0", "front 1", "front 2", None, None]
    with pytest.raises(OptionError, match="taught"):
        Recognizer(None)


def test_commands_take_a_file_of_taught_places_for_a_model(tmp_path):
    own, photo = tmp_path / "a.own", tmp_path / "a.jpg"
    save_photo(photo, facade(0))
    assert_refused(cli("recognize", own, photo), "is not there")
    assert cli("teach", own, "dock", photo).returncode == 0
    assert json_lines(cli("recognize", own, photo, "--json"))[0]["place"] == "dock"
    assert "1 taught place" in cli("inspect", own).stdout
    assert cli("forget", own, "dock").stdout == "Forgot dock.\n"
    assert sorted(tmp_path.iterdir()) == [photo, own]
