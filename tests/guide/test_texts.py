"""Texts, from spreadsheets and place.toml to the page's content."""

import csv
import io
import shutil
import zipfile
from datetime import datetime

import openpyxl
import pytest

from placeprint.errors import ContentError
from placeprint_bench.town import place_name
from placeprint_export.site import write_site
from placeprint_export.site.model_files import read_model_files
from placeprint_trainer.content.names import Names
from site_support import publish, read_guide, write_files
from support import ROOT

TEXT = 'Bread; "rye", spelt\n\nSecond paragraph'
CELL = '"Bread; ""rye"", spelt\n\nSecond paragraph"'
CLEAN = (
    "place,title,description,room,order,link\n"
    f"Elm Bakery,Bäckerei,{CELL},Square,2,https://example.org/a\n"
    "Mill Theatre,1984,,Square,1.5,\n"
)
EXCEL = (
    "\ufeffOur texts, spring;;;;;;\r\n;;;;;;\r\n Place ;TITLE;Description;Room;Order;Link;\r\n"
    f"elm bakery ;Bäckerei;{CELL};Square;2;https://example.org/a;\r\n;;;;;;\r\n"
    "Mill\u00a0Theatre;1984;;Square;1,5;;\r\n"
)
FROM_LIBREOFFICE = ROOT / "tests/fixtures/spreadsheets"


def workbook(*sheets, change=lambda sheet: None):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    change(sheet)
    book.save(file)
    return file.getvalue()


def merge_and_link(sheet):
    sheet.merge_cells("E2:E3")
    sheet["G2"].hyperlink = "https://example.org/a"


SAVED = {
    "clean": ("places.csv", CLEAN),
    "Excel in German": ("Places.CSV", EXCEL),
    "with a line for the separator": ("places.csv", "sep=;\r\n" + EXCEL[1:]),
    "a title that is quoted, or is Place": ("places.csv", '"Ours" 2026\nPlace\n' + CLEAN),
    "an old Mac": ("places.csv", CLEAN.replace("\n", "\r")),
    "LibreOffice, as CSV": ("places.csv", (FROM_LIBREOFFICE / "places.csv").read_bytes()),
    "LibreOffice, as a workbook": ("places.xlsx", (FROM_LIBREOFFICE / "places.xlsx").read_bytes()),
    "a summary sheet, a merged room, a link behind words": (
        "places.xlsx",
        workbook(
            [["This document was exported."]],
            [
                [None, "Place", "Title", "Text", "Group", "Order", "Link"],
                [
                    None,
                    "Elm Bakery",
                    "Bäckerei",
                    TEXT.replace("\n", "_x000D_\n"),
                    "Square",
                    2,
                    "More",
                ],
                [None, "Mill Theatre", 1984.0, None, None, 1.5],
            ],
            change=merge_and_link,
        ),
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_spreadsheet_as_it_is_really_saved(model, tmp_path, way):
    guide, remarks = publish(model, tmp_path, dict([SAVED[way]]))
    assert (remarks.faults, remarks.notes) == ([], [])
    square, link = {"en": "Square"}, {"en": "https://example.org/a"}
    bakery = {"title": {"en": "Bäckerei"}, "text": {"en": TEXT}, "group": square, "link": link}
    assert list(guide["places"].items())[:2] == [
        ("Mill Theatre", {"title": {"en": "1984"}, "group": square}),
        ("Elm Bakery", bakery),
    ]


def zipped(size):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("sheet.xml", bytes(size))
    return file.getvalue()


REFUSED = {
    "CSV UTF-8": {"places.csv": CLEAN.encode("cp1252")},
    "not UTF-8": {"places.csv": CLEAN.encode("utf-16")},
    'no column headed "place"': {"places.csv": "name,title\nElm Bakery,A"},
    "row 2: has more cells": {"places.csv": "place,title\nElm Bakery,Bread, butter"},
    "row 2: cannot be read": {"places.csv": 'place,title\nElm Bakery,"A\nMill Theatre,B\n'},
    "two columns": {"places.csv": "place,title,Place\n"},
    "Keep only one": {"places.csv": CLEAN, "places.xlsx": ""},
    "without a password": {"places.xlsx": CLEAN},
    "over 50 MB": {"places.xlsx": zipped(50_000_001)},
    "spans over": {"places.xlsx": workbook([], change=lambda s: s.cell(10**6, 999, "x"))},
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_spreadsheet_that_cannot_be_trusted_is_refused(model, tmp_path, cause):
    with pytest.raises(ContentError, match=cause):
        publish(model, tmp_path, REFUSED[cause])
    assert not (tmp_path / "site").exists()


def test_numbers_and_dates_read_as_they_were_typed(model, tmp_path):
    rows = [["place", "title"], ["Elm Bakery", datetime(1902, 5, 1)]]
    guide, _ = publish(model, tmp_path, {"places.xlsx": workbook(rows)})
    assert guide["places"]["Elm Bakery"]["title"] == {"en": "1902-05-01"}
    names = Names(["007", "Cafe\u0301", "ab", "AB", "01", "1"])
    typed = "7", "CAFÉ", "ab", "Ab", "1", "001"
    assert [names.find(name) for name in typed] == ["007", "Cafe\u0301", "ab", None, "1", None]


def test_a_hyperlink_formula_gives_its_address(model, tmp_path):
    links = {
        '=HYPERLINK("https://example.org/a,""b""","More")': 'https://example.org/a,"b"',
        '=hyperlink( "https://example.org/" & $C$3 & "/" & C2; "More")': "https://example.org/7/6",
        '=HYPERLINK(CONCAT("https://", C4), "More")': None,
    }
    rows = [["place", "link", "id"], *zip(map(place_name, range(3)), links, "678", strict=True)]
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    for name, content in ("places.xlsx", workbook(rows)), ("places.csv", text.getvalue()):
        guide, remarks = publish(model, tmp_path / name, {name: content})
        found = [place.get("link", {}).get("en") for place in guide["places"].values()]
        assert found[:3] == [*links.values()]
        assert ["row 4" in f and "cannot be worked out" in f for f in remarks.faults] == [True]


def test_a_link_behind_words_publishes_neither_a_file_s_path_nor_half_an_address(model, tmp_path):
    def link_to_a_file(sheet):
        sheet["B4"].hyperlink = "file:///C:/Users/private/letter.pdf"

    links = '=HYPERLINK("file:///C:/private.pdf","More")', '=HYPERLINK("https://e.org/"&C3)', "More"
    rows = [["place", "link", "id"], *zip(map(place_name, range(3)), links, strict=False)]
    guide, remarks = publish(
        model, tmp_path, {"places.xlsx": workbook(rows, change=link_to_a_file)}
    )
    assert "private" not in str(guide) and "e.org" not in str(guide)
    assert ["row 2" in fault for fault in remarks.faults] == [True]


def test_ticks_beside_blanks_are_named_as_ambiguous(model, tmp_path):
    sheet = f"place,on view\n{place_name(0)},x\n{place_name(1)},\n"
    _, remarks = publish(model, tmp_path, {"places.csv": sheet})
    assert ["is ticked for some" in fault for fault in remarks.faults] == [True]


def test_an_order_is_any_number_that_means_one_thing(model, tmp_path):
    orders = "3.5E+00", "+4", "3,25e0", "1E-01", "1.000", "3.0625"
    sheet = "".join(f"\n{place_name(index)};{order}" for index, order in enumerate(orders))
    guide, remarks = publish(model, tmp_path, {"places.csv": f"place;order{sheet}"})
    assert [*guide["places"]] == [place_name(index) for index in (3, 5, 2, 0, 1, 4)]
    assert ['"1.000" is not a plain number' in fault for fault in remarks.faults] == [True]


def test_what_cannot_be_used_is_named_and_the_rest_is_published(model, tmp_path):
    sheet = (
        "place,title,order,picture,Curator\nElm Bakry,A\n,B\nMill Theatre,Sheet,first,x.jpg,Me\n"
        "North Hotel,Same\nOld Museum,#REF!\nNorth Hotel,Twice\n"
    )
    tomls = {
        "Mill Theatre/place.toml": 'title = "File"',
        "North Hotel/place.toml": 'title = "Same"',
    }
    guide, remarks = publish(model, tmp_path, {"places.csv": sheet} | tomls)
    expected = [
        'row 2: "Elm Bakry" is no place of the model. Did you mean "Elm Bakery"?',
        "row 3: names no place",
        f'place.toml: "title" conflicts with "title" in {tmp_path / "photos/places.csv"}, row 4',
        'row 4: order "first" is not a plain number',
        'row 4: picture "x.jpg" is not a file',
        'row 7: "title" conflicts with "title"',
        'row 6: title "#REF!" is a formula\'s error',
    ]
    for part, fault in zip(expected, remarks.faults, strict=True):
        assert part in fault
    assert remarks.notes[0].endswith('these columns are not published: "Curator".')
    assert guide["places"]["Mill Theatre"] == {"title": {"en": "Sheet"}}


def test_the_photo_folder_s_texts_replace_the_model_s_without_training(model, tmp_path):
    write_site(model, tmp_path / "site")
    assert read_guide(tmp_path / "site")["places"]["Elm Bakery"].keys() == {"title", "text", "link"}
    guide, _ = publish(model, tmp_path, {"Elm Bakery/Place.toml.txt": 'description = ["A", "B"]'})
    assert guide["places"]["Elm Bakery"] == {"text": {"en": "A\n\nB"}}


def test_languages_are_found_in_the_headings_or_listed(model, tmp_path):
    sheet = "place,title,Title (DE),title_pt_BR,room,room_de,room_no\n"
    sheet += "Elm Bakery,A,B,C,Hall,Saal,12\nMill Theatre,,D,,hall\n"
    files = {"places.csv": sheet, "North Hotel/place.toml": '[ar]\ntitle = "E"'}
    guide, remarks = publish(model, tmp_path, files)
    tags = [(language["tag"], language["rtl"]) for language in guide["languages"]]
    assert tags == [("en", False), ("de", False), ("pt-br", False), ("ar", True)]
    assert guide["places"]["Elm Bakery"]["title"] == {"en": "A", "de": "B", "pt-br": "C"}
    group = {"en": "Hall", "de": "Saal"}
    theatre = {"title": {"en": "Mill Theatre", "de": "D"}, "group": group}
    assert guide["places"]["Mill Theatre"] == theatre
    assert guide["words"]["search"]["pt-br"] == "Pesquisar" and '"room_no"' in remarks.notes[0]

    guide, remarks = publish(model, tmp_path, {"guide.toml": 'languages = ["sv", "de"]'})
    assert guide["places"]["Elm Bakery"]["title"] == {"sv": "A", "de": "B"}
    assert any("under [words.sv]" in note for note in remarks.notes)


def test_the_words_of_spots_follow_the_model_s_order(model, tmp_path, monkeypatch):
    files = read_model_files(model, with_texts=False)
    spots = [{"photo": "front.jpg", "x": x, "y": 9, "title": f"Old {x}"} for x in (1, 2)]
    files.info["Mill Theatre"] = {"spots": spots}
    monkeypatch.setattr(
        "placeprint_export.site.publishing.read_model_files", lambda *_, **__: files
    )
    table = '[[spots]]\nphoto = "front.jpg"\nx = {0}\ny = 9\ntitle = "New {0}"\n'.format
    content = {
        "Mill Theatre/place.toml": table(2) + table(1),
        "places.csv": "place,Spot 2 title (de),spot3_text\nMill Theatre,Neu,Lost",
    }
    guide, remarks = publish(model, tmp_path, content)
    titles = [spot["title"] for spot in guide["places"]["Mill Theatre"]["spots"]]
    assert titles == [{"en": "New 1"}, {"en": "New 2", "de": "Neu"}]
    assert "a spot that the model lacks" in remarks.faults[0]
    guide, remarks = publish(model, tmp_path, {"Mill Theatre/place.toml": table(2)})
    assert guide["places"]["Mill Theatre"]["spots"][0] == {"title": {"en": "Old 1"}}
    assert "Train and export again" in remarks.notes[0]


def test_a_flat_folder_has_its_texts_beside_its_pictures(model, town_folder, tmp_path):
    photos = write_files(tmp_path / "photos", {"Old Museum.toml": 'picture = "Old Museum.jpg"'})
    shutil.copy(town_folder / "train/Old Museum/front.jpg", photos / "Old Museum.jpg")
    guide, _ = publish(model, tmp_path, {})
    assert guide["places"]["Old Museum"]["picture"]["en"]["width"] == 640
