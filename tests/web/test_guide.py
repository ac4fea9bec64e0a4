"""Makes what the guide's browser tests need, and runs them."""

import json

import cv2

from node_runner import run_node
from placeprint_bench import town
from placeprint_export.site import write_site
from support import ROOT


def check_page(model, pictures, work, *options, **expected):
    """`pictures` are RGB: two known places and a stranger."""
    write_site(model, work / "site")
    write_site(ROOT / "tests/fixtures/format-1/synthetic.places", work / "newer", "<Newer>")
    with (work / "camera.y4m").open("wb") as video:
        video.write(b"YUV4MPEG2 W640 H480 F5:1 Ip A1:1 C420jpeg\n")
        for picture, seconds in zip(pictures, (3, 3, 5), strict=True):
            frame = cv2.cvtColor(cv2.resize(picture, (640, 480)), cv2.COLOR_RGB2YUV_I420)
            video.write((b"FRAME\n" + frame.tobytes()) * 5 * seconds)
    town.save_photo(work / "known.jpg", pictures[0])
    town.save_photo(work / "stranger.jpg", pictures[2])
    (work / "expected.json").write_text(json.dumps(expected))
    run_node("page.test.js", *options, WORK=work)


def test_the_page_on_the_town(model, tmp_path):
    pictures = [town.photograph(place, 0) for place in (0, 2, 77)]
    titles = ["The <b>Old</b> Bakery", town.place_name(2)]
    check_page(
        model, pictures, tmp_path, titles=titles, places=6, links=["https://example.org/bakery"]
    )


def test_the_page_on_a_video_of_stockholm(photos, trained, tmp_path):
    paths = *sorted(photos.glob("stockholm/test/*/*"))[:2], photos / "unknown/zurich-000.jpg"
    pictures = [cv2.imread(str(path))[:, :, ::-1] for path in paths]
    only = "--test-name-pattern=the camera's places"
    check_page(
        trained("stockholm") / "model.places",
        pictures,
        tmp_path,
        only,
        titles=["building-01", "building-02"],
    )
