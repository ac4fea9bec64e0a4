"""A museum's label, Markdown, namesakes and works that are off display."""

import re

import pytest

from placeprint_export.site.prose import prose_of
from site_support import publish, read_files

SHEET = (
    "place,title,Maker,Year,Medium (de),Dimensions,Credit line,Object no,Provenance,Artist ID\n"
    "Elm Bakery,Untitled,A. Drawn,1902,Öl,2*3*4 cm,Gift,X.1,An attic,SECRET\n"
    "Mill Theatre,untitled,B. Drawn,1902\n"
)
USUAL = 'label = ["artist", "date", "medium", "size", "credit", "number"'
LANGUAGES = '\nlanguages = ["en", "de"]\naddress = "https://example.org/"\n'


def test_label_columns_stay_private_until_they_are_listed(model, tmp_path):
    guide, remarks = publish(model, tmp_path, {"places.csv": SHEET})
    assert guide["label"] == [] and "label" not in guide["places"]["Elm Bakery"]
    assert not any(b"Drawn" in content for content in read_files(tmp_path / "site").values())
    assert 'not published: "Maker", "Year", "Medium (de)", "Dimensions"' in remarks.notes[0]
    assert 'write label = ["artist", "date", "size", "credit", "number"]' in remarks.notes[1]


def test_the_listed_columns_are_shown_under_the_headings_that_curators_use(model, tmp_path):
    toml = f'{USUAL}, "Provenance", "Framer"]{LANGUAGES}words.de.provenance = "Herkunft"'
    files = {"places.csv": SHEET, "guide.toml": toml, "Old Museum/place.toml": "date = 1650"}
    guide, remarks = publish(model, tmp_path, files)
    assert guide["places"]["Elm Bakery"]["label"] == {
        "artist": {"en": "A. Drawn"},
        "date": {"en": "1902"},
        "medium": {"de": "Öl"},
        "size": {"en": "2*3*4 cm"},
        "credit": {"en": "Gift"},
        "number": {"en": "X.1"},
        "own-provenance": {"en": "An attic"},
    }
    assert guide["places"]["Old Museum"]["label"] == {"date": {"en": "1650"}}
    heading = {"en": "Provenance", "de": "Herkunft"}
    assert guide["label"][5:7] == [{"key": "number"}, {"key": "own-provenance", "heading": heading}]
    assert remarks.notes[0].endswith('not published: "Artist ID".')
    assert 'lists "Framer", which no place has' in remarks.notes[1] and not remarks.faults


@pytest.mark.parametrize(
    ("listed", "shown"),
    [
        ('"date"', {}),
        ('"Year"', {"date": "1902"}),
        ('"Material", "Technique"', {"medium": "Oak", "own-technique": "Cut"}),
        ('"Material", "medium"', {"own-material": "Oak", "medium": "Cut"}),
        ('{ artist = "Künstler" }', {"artist": "C. Drawn"}),
    ],
)
def test_a_line_is_read_from_one_column_only(model, tmp_path, listed, shown):
    sheet = "place,Date,Year,Material,Technique,Künstler,Maker\nElm Bakery,,1902,Oak,Cut,C. Drawn,D"
    files = {"places.csv": sheet, "guide.toml": f"label = [{listed}]"}
    guide, remarks = publish(model, tmp_path, files)
    label = guide["places"]["Elm Bakery"].get("label", {})
    assert {key: texts["en"] for key, texts in label.items()} == shown and not remarks.faults


def captions(site):
    sheet = (site / "qr.html").read_text()
    return [re.findall(r">([^<>]+)<", c) for c in re.findall("<figcaption>.*</figcaption>", sheet)]


def test_namesakes_are_told_apart_by_their_labels_or_else_their_folders(model, tmp_path):
    publish(model, tmp_path, {"places.csv": SHEET, "guide.toml": f"{USUAL}]{LANGUAGES}"})
    assert captions(tmp_path / "site")[1:4] == [
        ["Untitled", "A. Drawn, 1902"],
        ["untitled", "B. Drawn, 1902"],
        ["Harbour Library"],
    ]
    publish(model, tmp_path, {"guide.toml": f'label = ["date"]{LANGUAGES}'})
    assert [caption[1] for caption in captions(tmp_path / "site")[1:3]] == [
        "Elm Bakery",
        "Mill Theatre",
    ]


def test_a_work_off_display_keeps_its_card_and_leaves_the_qr_sheet(model, tmp_path):
    files = {
        "places.csv": "place,title,On view\nElm Bakery,A,No\nMill Theatre,B,x\nNorth Hotel,C,May",
        "Old Museum/place.toml": "on_display = false",
        "River Station/place.toml": "off_display = true",
        "guide.toml": LANGUAGES,
    }
    guide, remarks = publish(model, tmp_path, files)
    off = [name for name, place in guide["places"].items() if place.get("offDisplay")]
    assert off == ["Elm Bakery", "Old Museum", "River Station"]
    assert guide["places"]["Elm Bakery"]["title"] == {"en": "A"}
    assert captions(tmp_path / "site")[1:] == [["B"], ["C"], ["Harbour Library"]]
    assert ['"May" is neither yes nor no' in fault for fault in remarks.faults] == [True]


def test_markdown_gives_italics_bold_and_links():
    link = {"tag": "a", "href": "https://www.example.org/a", "children": ["c"]}
    assert prose_of("*a* and **b [c](www.example.org/a)**\nnext\n\n\\*d\\*") == [
        [{"tag": "em", "children": ["a"]}, " and ", {"tag": "strong", "children": ["b ", link]},
         "\nnext"],
        ["*d*"],
    ]  # fmt: skip
    assert prose_of("是*画*吗") == [["是", {"tag": "em", "children": ["画"]}, "吗"]]
    assert prose_of(f"{'*' * 4000}a{'*' * 4000} b") == [
        [{"tag": "strong", "children": ["a"]}, " b"]
    ]


@pytest.mark.parametrize(
    "text",
    [
        "<b>a</b> <img src=x onerror=alert(1)> &amp; <!-- c -->",
        "[a](javascript:alert(1)) [b](data:text/html,x) <javascript:alert(1)> [c](../check.html)",
        "1902. A year\n# 4\n- a dash\n> 3 m\n---\n`a`",
        "Künstler*innen und Besucher*innen, 73*92*3 cm",
        "73 * 92 * 3 cm, SK_A_1, born *1902\n\n[1]: https://example.org/",
    ],
)
def test_all_else_stays_as_it_was_typed(text):
    assert prose_of(text) == text
