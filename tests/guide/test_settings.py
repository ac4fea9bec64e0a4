"""guide.toml, the colours and the page's own words."""

import re
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ImageColor

from placeprint.errors import ContentError
from placeprint_export.site import write_site
from placeprint_export.site.languages import WORDS
from placeprint_export.site.theme import Colours, contrast, theme_css
from site_support import publish, read_guide
from support import ROOT


@pytest.mark.parametrize("ending", ["", "/", "//", "/index.html"])
def test_the_address_always_carries_its_slash(model, tmp_path, ending):
    publish(model, tmp_path, {"guide.toml": f'address = "https://example.org/a b{ending}"'})
    links = re.findall('href="(.*?)"', (tmp_path / "site/qr.html").read_text())
    home = "https://example.org/a%20b/"
    assert links[:2] == [home, f"{home}#place=Elm%20Bakery"] and len(links) == 7


def test_the_name_and_welcome_in_languages_and_the_title_option(model, tmp_path):
    toml = '\ufeffName = "Ours"\r\nname_de = "Unser"\r\nwelcome = { en = "Hi", de = "Tag" }\r\n'
    guide, _ = publish(model, tmp_path, {"guide.toml.txt": toml})
    assert guide["name"] == {"en": "Ours", "de": "Unser"}
    assert guide["welcome"] == {"en": "Hi", "de": "Tag"}
    assert not (tmp_path / "site/qr.html").exists()
    write_site(model, tmp_path / "site", "Other", tmp_path / "photos")
    assert read_guide(tmp_path / "site")["name"] == {"en": "Other"}


def test_a_text_with_no_language_beside_an_english_one_is_named(model, tmp_path):
    toml = 'name = "Unser"\nname_en = "Ours"\nwelcome = "Tag"\nwelcome_en = "Hi"\n'
    _, remarks = publish(model, tmp_path, {"guide.toml": toml})
    assert [fault.split(", which")[0] for fault in remarks.faults] == [
        'guide.toml: "name" conflicts with "name_en"',
        'guide.toml: "welcome" conflicts with "welcome_en"',
    ]
    guide, remarks = publish(model, tmp_path, {"guide.toml": f'{toml}languages = ["de", "en"]'})
    assert guide["name"] == {"de": "Unser", "en": "Ours"} and not remarks.faults


@pytest.mark.parametrize(
    ("address", "warned"),
    [("HTTP://example.org", True), ("https://example.org", False), ("http://localhost:80", False)],
)
def test_an_address_without_https_gets_a_warning(model, tmp_path, address, warned):
    _, remarks = publish(model, tmp_path, {"guide.toml": f'address = "{address}"'})
    assert any("HTTPS, which the camera" in note for note in remarks.notes) == warned


REFUSED = {
    "label = [1]": "label is not a list of headings",
    'label = [{ painter = "Maler" }]': "label is not a list of headings",
    'first_photo_as_picture = "no"': "neither true nor false",
    'adress = "x"': "Did you mean address",
    'address = "example.org/guide"': "Write it like",
    'address = "javascript:alert(1)"': "Write it like",
    'languages = ["German"]': "not a language code",
    'logo = "missing.png"': "is not a file in",
    'colours = "red"': "is not a table",
    '[colors]\naccent = "red; }"': "is not a colour",
    '[colours]\nlogo = "a.png"': "Move it above",
    '[words.en]\nstrat = "Go"': "strat in .* is not one of the page's words",
}


@pytest.mark.parametrize("toml", REFUSED)
def test_a_wrong_setting_is_named(model, tmp_path, toml):
    with pytest.raises(ContentError, match=rf"guide\.toml: .*{REFUSED[toml]}"):
        publish(model, tmp_path, {"guide.toml": toml})


def test_contrast_is_wcag_s():
    assert contrast((0, 0, 0), (255, 255, 255)) == pytest.approx(21)
    assert contrast((0x76,) * 3, (255, 255, 255)) == pytest.approx(4.54, abs=0.01)


colours = st.tuples(*[st.integers(0, 255)] * 3)


@given(colours, colours)
def test_any_colours_give_text_that_can_be_read(accent, background):
    for theme in theme_css(Colours(accent, background)).splitlines():
        named = {k: ImageColor.getrgb(v) for k, v in re.findall(r"--([\w-]+): (#\w+)", theme)}
        pairs = [(a, b) for a in ("text", "muted", "accent") for b in ("background", "surface")]
        for ink, ground in [*pairs, ("on-accent", "accent")]:
            assert contrast(named[ink], named[ground]) >= 4.5


def test_every_language_has_every_word_and_the_page_uses_each():
    shipped = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in WORDS.glob("*.toml")}
    assert len(shipped) == 10 and all(w.keys() == shipped["en"].keys() for w in shipped.values())
    sources = "".join(p.read_text("utf-8") for p in (ROOT / "runtime/web/guide").rglob("*.*"))
    assert [key for key in shipped["en"] if f'"{key}"' not in sources] == []
    used = re.findall(r'(?:data-word=|data-label=|word\()"(\w+)"', sources)
    assert set(used) <= shipped["en"].keys()
