"""Makes what the guide's browser tests in runtime/web/test/guide need, and runs them."""

import gzip
import json
import os
import shutil
from urllib.parse import quote

import cv2
import numpy as np
import pytest

from node_runner import run_node
from placeprint_bench import town
from placeprint_export.site import hosts, write_site
from placeprint_export.site.release import RELEASE, release_of
from site_support import read_files, read_guide, write_files
from support import ROOT, assert_refused, cli, ffmpeg, program, train_model

LONG = "A long story, told in many paragraphs.\n\n" * 30
GUIDE = """
name = "Town <i>&</i> Co"
name_ar = "المدينة الاصطناعية"
welcome = "Welcome <i>in</i>. These façades are synthetic."
welcome_ar = "أهلًا بكم. هذه الواجهات اصطناعية."
languages = ["en", "de", "ar"]
logo = "logo.png"
stylesheet = "ours.css"
address = "https://example.org/our guide"
colours.accent = "#9a3b26"
words.de.start = "<i>Los</i>"
"""
SHEET = f"""place;Title;Title (de);Title (ar);Room;Order;Description;Picture;Audio;Audio (de);Link
Elm Bakery;The <i>Old</i> Bakery;;;Square;2;"Bread & <img src=x onerror=alert(1)>

Two
lines

{LONG}";front.jpg;media/short.wav;;https://example.org/bakery
Harbour Library;Café & 100% #1+;;;<i>Quay</i>;3;;front.jpg;;;javascript:alert(1)
Mill Theatre;;Mühlentheater;مسرح الطاحونة;Square;1;"{LONG}";front.jpg;media/en.mp3;media/de.m4a;
"""
SPOTS = """spots = [
  {photo = "front.jpg", x = 320, y = 100, title = "The window"},
  {photo = "front.jpg", x = 320, y = 400, title = "The <i>door</i>", title_de = "Die Tür", text = "Oak"},
]"""  # noqa: E501

LABELLED = {
    "guide.toml": """
name = "Town"
welcome = "Welcome to the *synthetic* town."
languages = ["en", "ar"]
label = ["artist", "date", "medium", "size", "credit", "number", "Provenance"]
""",
    "places.csv": """place,Artist,Date,Medium,Size,Credit,Number,Provenance,Room,Picture,Audio,Alt,\
Transcript,On display,Description
Elm Bakery,Zoë <i>Maker</i>,c. 1890,Oil on canvas,48 × 64 cm,Gift of the town,T.1921.4,\
The mill's sale,Square,front.jpg,media/en.mp3,A front with many windows,You hear **a tone**.,,\
"After *The Oven*, **boldly** <i>raw</i>. [Read on](https://example.org/hidden-address)."
Mill Theatre,,,,,,,,Square,front.jpg,,,,no,On loan.
""",
}
PAINTINGS = ["Saint Denis", "Søren\u2019s œuvre", "Müller", "Café, Łódź", "Jean-Luc",
             "Groeger Straße", "カメラ", "Århus"]  # fmt: skip


def write_video(path, pictures, seconds):
    """For Chromium's fake camera, from RGB pictures."""
    with path.open("wb") as video:
        video.write(b"YUV4MPEG2 W640 H480 F5:1 Ip A1:1 C420jpeg\n")
        for picture in pictures:
            frame = cv2.cvtColor(cv2.resize(picture, (640, 480)), cv2.COLOR_RGB2YUV_I420)
            video.write((b"FRAME\n" + frame.tobytes()) * 5 * seconds)


def write_content(photos):
    for index in range(6):
        town.save_photo(photos / town.place_name(index) / "front.jpg", town.facade(index))
    (photos / "media").mkdir()
    for name, seconds in ("short.wav", 2), ("en.mp3", 60), ("de.m4a", 60):
        ffmpeg(photos / "media" / name, f"-f lavfi -i sine=r=16000:d={seconds}")
    cv2.imwrite(str(photos / "logo.png"), town.facade(9)[:200, :300])
    texts = {"guide.toml": GUIDE, "places.csv": SHEET, "Elm Bakery/place.toml": SPOTS}
    for name, text in (texts | {"ours.css": "#start { letter-spacing: 1px }"}).items():
        (photos / name).write_text(text, "utf-8")


def write_scenes(folder):
    for name, index in ("bakery", 0), ("theatre", 2):
        town.save_photo(folder / f"{name}.jpg", town.photograph(index, 0))
    town.save_photo(folder / "stranger.jpg", town.photograph(77, 0))
    edge = town.facade(77) // 8
    # An upright phone shows the columns from 180 to 460.
    edge[170:302, :176] = cv2.resize(town.facade(0), (176, 132), interpolation=cv2.INTER_AREA)
    town.save_photo(folder / "edge.jpg", edge)
    (folder / "cut.jpg").write_bytes((folder / "bakery.jpg").read_bytes()[:20_000])
    write_video(folder / "camera.y4m", [town.photograph(0, 0)], 1)


def write_gallery(site, folder, first):
    """The site with paintings `first` to 60 as its places, whose rows alternate between two rooms.

    No model knows them, which saves training one.
    """
    guide, files = read_guide(site), read_files(site)
    card = {key: guide["places"]["Mill Theatre"][key] for key in ("text", "picture")}
    titles = [*PAINTINGS, *(f"Painting {number}" for number in range(len(PAINTINGS) + 1, 61))]
    guide["welcome"] = {"en": LONG}
    guide["places"] = [
        card | {"name": f"folder-{n}", "title": {"en": title}, "group": {"en": f"Room {n % 2}"}}
        for n, title in enumerate(titles, 1)
    ][first - 1 :]
    files["content.js"] = f"self.GUIDE = {json.dumps(guide)};\n".encode()
    listed = {name: files[name] for name in json.loads(files[RELEASE])["files"]}
    model = {"model.places": files["model.places"]}
    write_files(folder, files | {RELEASE: release_of(listed | model, model)})


def write_rehung_site(photos, folder):
    """The theatre and its audio have gone, and there is a new work: the stranger."""
    for name in "Mill Theatre", "media":
        shutil.rmtree(photos / name)
    town.save_photo(photos / "New Work/front.jpg", town.facade(77))
    (photos / "places.csv").write_text("place,picture\nNew Work,front.jpg")
    train_model(photos, folder / "rehang")
    write_site(folder / "rehang/model.places", folder / "rehung", content=photos)


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guide")
    photos, model = folder / "photos", folder / "model.places"
    write_content(photos)
    write_scenes(folder)
    train_model(photos, folder)
    assert not write_site(model, folder / "site", content=photos).remarks.faults
    for path in (folder / "site").rglob("*"):
        os.utime(path, (1.6e9, 1.6e9))
    newer = SHEET.replace("The <i>Old</i> Bakery", "The New Bakery") + "Old Museum;;;;;;;front.jpg"
    (photos / "places.csv").write_text(newer, "utf-8")
    write_site(model, folder / "newer", "Newer", photos)
    write_site(model, folder / "plain")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(hosts, "MAX_FILE_BYTES", 70_000)
        write_site(model, folder / "parts")
    write_site(model, folder / "labelled", content=write_files(photos, LABELLED))
    write_gallery(folder / "site", folder / "gallery", 5)
    write_gallery(folder / "site", folder / "whole-gallery", 1)
    write_rehung_site(photos, folder)
    shutil.copy(ROOT / "tests/fixtures/format-1/synthetic.places", folder / "other.places")
    (folder / "screens").mkdir()
    return folder


@pytest.mark.parametrize(
    "part", ["camera", "labels", "listening", "offline", "updates", "wayfinding"]
)
def test_in_chromium(work, part):
    run_node(f"guide/{part}.test.js", WORK=work)


def test_without_a_camera_and_the_printed_codes(work):
    run_node("guide/reading.test.js", WORK=work)
    home = "https://example.org/our%20guide/"
    names = [town.place_name(index) for index in (2, 0, 1, 3, 4, 5)]
    pictures = [cv2.imread(str(work / f"codes/{number}.png")) for number in range(7)]
    enlarged = [np.repeat(np.repeat(picture, 2, 0), 2, 1) for picture in pictures]
    read = [cv2.QRCodeDetectorAruco().detectAndDecode(picture)[0] for picture in enlarged]
    assert read == [home, *(f"{home}#place={quote(name)}" for name in names)]


def test_in_firefox(work):
    firefox = os.environ.get("FIREFOX") or shutil.which("firefox") or program("firefox-esr")
    run_node("guide/firefox.test.js", WORK=work, FIREFOX=firefox)


def test_in_webkit(work):
    tools = {"WEBKIT_DRIVER": program("WebKitWebDriver"), "XVFB": program("Xvfb")}
    run_node("guide/webkit.test.js", WORK=work, **tools)


def test_the_site_s_own_files_stay_within_300_kb_gzipped(work):
    files = [path for path in (work / "site").rglob("*") if path.is_file()]
    own = [path for path in files if path.parent.name != "media" and path.suffix != ".places"]
    sizes = [len(gzip.compress(path.read_bytes())) for path in own]
    assert sum(sizes) <= 300_000


def test_the_demo_ends_with_a_guide_whose_texts_can_be_changed(tmp_path):
    done = cli("demo", "-o", "town", cwd=tmp_path)
    assert done.stdout.endswith("placeprint site --serve -o town/guide\n") and done.returncode == 0
    places = read_guide(tmp_path / "town/guide")["places"].values()
    assert len(places) == 12
    assert all(p["picture"] and p["audio"] and len(p["text"]) == 3 for p in places)
    (tmp_path / "town/train/places.csv").write_text("place,title\nElm Bakery,New\nNowhere,X\n")
    done = cli("site", "town.places", "-o", "guide", "--content", "train", cwd=tmp_path / "town")
    assert_refused(done, "row 3", "Nowhere")
    assert read_guide(tmp_path / "town/guide")["places"]["Elm Bakery"]["title"] == {"en": "New"}


def test_on_a_video_of_stockholm(photos, trained, tmp_path):
    paths = *sorted(photos.glob("stockholm/test/*/*"))[:2], photos / "unknown/zurich-000.jpg"
    write_video(tmp_path / "camera.y4m", [cv2.imread(str(path))[:, :, ::-1] for path in paths], 4)
    write_site(trained("stockholm") / "model.places", tmp_path / "site")
    run_node("guide/real.test.js", WORK=tmp_path, TITLES="building-01,building-02")
