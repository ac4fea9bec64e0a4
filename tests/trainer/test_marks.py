"""Photo names, homographies, spots and poses, from place.toml to the result."""

import math

import cv2
import numpy as np
import pytest
from PIL import Image
from safetensors.numpy import load_file

from placeprint import ImageError, ModelError, OptionError, Recognizer
from placeprint.model import Model, read_model
from placeprint_bench.films import edge_of, pasted
from placeprint_bench.town import facade, save_photo
from placeprint_bench.tracking import corner_error
from placeprint_export.exporting import export_model
from placeprint_trainer.marking.wishes import read_wishes
from placeprint_trainer.photos.listing import list_places
from placeprint_trainer.photos.pieces import read_pieces
from placeprint_trainer.run.model_file import encode_model
from support import cli, json_lines, load, train_model, write_places

GROUND = np.full((480, 640, 3), 120, np.uint8)
CORNERS = np.array([[70, 60], [580, 40], [560, 430], [90, 400]], float)
LARGE = cv2.resize(facade(0), (2560, 1920), interpolation=cv2.INTER_CUBIC)
FRIEZE = np.hstack([facade(n) for n in range(10, 14)])
HALL = np.hstack([facade(20), facade(21)])
SPOT = '[[spots]]\nphoto = "{}"\nx = {}\ny = {}\ntitle = "Door"\ntext = "Of oak."\n'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marked")
    train = folder / "train"
    (train / "large/front").mkdir(parents=True)
    exif = Image.Exif()
    exif[0x0112] = 6  # stored on its side
    Image.fromarray(np.rot90(LARGE)).save(train / "large/front/é.jpg", exif=exif, quality=90)
    write_places(train, {"frieze": FRIEZE, "hall": [HALL[:, :640], HALL[:, 400:1040]]})
    for place, text in {
        "large": "width = 0.8\n" + SPOT.format("front/é.jpg", 1000, 600),
        "frieze": SPOT.format("0.jpg", 100, 100) + SPOT.format("0.JPG", 1700, 300),
        "hall": 'width = 2\nphoto = "0.jpg"\n' + SPOT.format("0.jpg", 600, 250),
    }.items():
        (train / place / "place.toml").write_text(text, "utf-8")
    train_model(train, folder)
    return folder


def moved(points, homography):
    return cv2.perspectiveTransform(np.array([points], float), homography)[0]


def truth_of(picture, corners=CORNERS):
    return cv2.getPerspectiveTransform(*np.array([edge_of(picture), corners], np.float32))


def test_the_homography_is_from_the_file_s_own_upright_pixels(folder):
    result = load(folder).recognize(pasted(LARGE, CORNERS, GROUND))
    assert result.photo == "front/é.jpg" and result.pose is None
    assert corner_error(result.outline, CORNERS) < 0.7
    assert corner_error(result.outline, moved(edge_of(LARGE), result.homography)) < 0.01
    (spot,) = result.spots
    assert (spot.index, spot.title, spot.text) == (0, "Door", "Of oak.")
    assert math.dist((spot.x, spot.y), moved([(1000, 600)], truth_of(LARGE))[0]) < 0.5


def test_a_piece_of_a_frieze_points_into_the_whole(folder):
    result = load(folder).recognize(FRIEZE[:, 1400:2040])
    inside = [(1450, 50), (2000, 50), (2000, 430), (1450, 430)]
    assert corner_error(moved(inside, result.homography), np.subtract(inside, (1400, 0))) < 1
    assert result.outline[0][0] < -1300
    (spot,) = result.spots
    assert spot.index == 1 and math.dist((spot.x, spot.y), (300, 300)) < 1


def test_a_spot_and_the_width_reach_a_linked_photo(folder):
    recognizer = Recognizer(folder / "model.places", math.inf, camera=640)
    result = recognizer.recognize(HALL[:, 520:1160])
    (spot,) = result.spots
    assert result.photo == "1.jpg" and math.dist((spot.x, spot.y), (80, 250)) < 1.5
    assert result.pose.translation == pytest.approx([-520 / 320, 0, 2], abs=0.03)


@pytest.fixture
def pupil(folder, tmp_path):
    return lambda: Recognizer(
        folder / "model.places", math.inf, camera=640, taught=tmp_path / "own"
    )


def test_a_taught_file_has_its_name_homography_and_spots(pupil, tmp_path):
    large = cv2.resize(facade(30), (2560, 1920), interpolation=cv2.INTER_CUBIC)
    save_photo(tmp_path / "secret/é.jpg", large)
    spots = [
        {"photo": "elsewhere.jpg", "x": 900, "y": 600},
        {"photo": "é.JPG", "x": 1000, "y": 600, "title": "Door"},
        {"photo": "é.jpg", "x": "left", "y": 600},
    ]
    teacher = pupil()
    teacher.teach("new", [facade(31), tmp_path / "secret/é.jpg"], {"spots": spots})
    assert b"secret" not in (tmp_path / "own").read_bytes()
    for recognizer in teacher, pupil():
        result = recognizer.recognize(pasted(large, CORNERS, GROUND))
        assert result.photo == "é.jpg" and corner_error(result.outline, CORNERS) < 1
        assert corner_error(result.outline, moved(edge_of(large), result.homography)) < 0.01
        (spot,) = result.spots
        assert (spot.index, spot.title) == (1, "Door")
        assert math.dist((spot.x, spot.y), moved([(1000, 600)], truth_of(large))[0]) < 0.5
        other = recognizer.recognize(facade(31))
        assert (other.photo, other.spots) == ("#1", [])


def test_a_taught_spot_and_width_reach_a_linked_photo(pupil):
    wall, recognizer = np.hstack([facade(32), facade(33)]), pupil()
    recognizer.teach("wall", wall[:, :640], {"width": 2, "spots": [{"x": 600, "y": 250}]})
    recognizer.teach("wall", wall[:, 400:1040])
    result = recognizer.recognize(wall[:, 520:1160])
    (spot,) = result.spots
    assert result.photo == "#2" and math.dist((spot.x, spot.y), (80, 250)) < 1.5
    assert result.pose.translation == pytest.approx([-520 / 320, 0, 2], abs=0.03)


def test_trained_spots_reach_a_taught_photo_until_taught_ones_replace_them(pupil):
    recognizer, wider = pupil(), np.hstack([facade(34), HALL])
    recognizer.teach("hall", wider[:, 280:920])
    result = recognizer.recognize(wider[:, 200:1280])
    assert result.place == "hall" and [spot.title for spot in result.spots] == ["Door"]
    assert math.dist((result.spots[0].x, result.spots[0].y), (1040, 250)) < 4
    recognizer.teach("hall", facade(35), {"spots": [{"x": 9, "y": 9, "title": "Bell"}]})
    result = recognizer.recognize(HALL[:, :640])
    assert (result.photo, result.spots) == ("0.jpg", [])
    assert [spot.title for spot in recognizer.recognize(facade(35)).spots] == ["Bell"]


def test_a_view_into_a_360_photo_knows_where_its_pixels_came_from(tmp_path):
    y, x = np.mgrid[:500, :1000]
    dot = 120 * np.exp(-((x - 190) ** 2 + (y - 200) ** 2) / 8)
    sphere = 60 + dot + 20 * np.sin(y * np.pi / 499) * np.cos(x * np.pi / 500 + 0.3)
    Image.fromarray(sphere.astype(np.uint8)).save(tmp_path / "round.png")
    pixels, source = read_pieces(tmp_path / "round.png", 640)[1]
    size, found = pixels.shape[::-1], cv2.minMaxLoc(pixels)[3]
    assert math.dist(source.into_picture(np.array([[190.0, 200]]), size)[0], found) < 1
    zooms, shifts = source.zooms_and_shifts(size)
    assert math.dist(zooms * (190, 200) + shifts, found) < 0.05 * size[0]


@pytest.mark.parametrize("turn", [(0.3, -0.5, 0.1), (0, 0, 0), (-0.4, 0.2, 1.6)])
def test_the_pose_is_solvepnp_s(folder, turn):
    camera = np.array([[700, 0, 300], [0, 680, 250], [0, 0, 1.0]])
    flat = np.array([[-0.4, -0.3, 0], [0.4, -0.3, 0], [0.4, 0.3, 0], [-0.4, 0.3, 0]])
    shift = np.array([0.05, -0.02, 1.4])
    corners = cv2.projectPoints(flat, np.array(turn, float), shift, camera, None)[0][:, 0]
    recognizer = Recognizer(folder / "model.places", math.inf, camera=camera)
    result = recognizer.recognize(pasted(LARGE, corners, GROUND))
    _, rvec, tvec = cv2.solvePnP(flat, np.array(result.outline), camera, None)
    for own_turn, own_shift in (rvec, tvec.ravel()), (np.array(turn, float), shift):
        assert result.pose.rotation == pytest.approx(cv2.Rodrigues(own_turn)[0], abs=0.02)
        assert result.pose.translation == pytest.approx(own_shift, abs=0.005)
    assert result.pose.distance == pytest.approx(np.linalg.norm(shift), abs=0.005)


def test_the_command_prints_and_draws_spots(folder, tmp_path):
    save_photo(tmp_path / "view.jpg", pasted(LARGE, CORNERS, GROUND // 4))
    options = "--json", "--focal", "700", "--draw", tmp_path / "drawn"
    (line,) = json_lines(cli("recognize", folder / "model.places", tmp_path / "view.jpg", *options))
    assert line["matches"][0]["homography"] == line["homography"] and line["pose"]["distance"] > 1
    drawn = Image.open(tmp_path / "drawn/view.jpg")
    assert min(drawn.getpixel((round(line["spots"][0]["x"]), round(line["spots"][0]["y"])))) > 235


@pytest.mark.parametrize("camera", [0, -5, math.nan, "wide", np.eye(4), np.zeros((3, 3))])
def test_a_bad_camera_is_refused(folder, camera):
    with pytest.raises(OptionError, match="focal length"):
        Recognizer(folder / "model.places", camera=camera)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[spots]\nx = 1", r"Start each with \[\[spots"),
        ('[[spots]]\nx = "1"\ny = 2', "spot 1 needs x and y"),
        ("[[spots]]\nx = 1\ny = 2", 'names no photo.*photo = "0.jpg"'),
        (SPOT.format("other.jpg", 1, 2), "other.jpg"),
        (SPOT.format("0.jpg", 700, 2), "outside 0.jpg, which is 64 by 48"),
    ],
)
def test_a_bad_spot_stops_training(tmp_path, text, words):
    write_places(tmp_path / "train", {"a": [facade(n)[:48, :64] for n in range(2)]})
    (tmp_path / "train/a/place.toml").write_text(text)
    with pytest.raises(ImageError, match=words):
        train_model(tmp_path / "train", tmp_path)


def test_a_width_that_is_no_number_is_noted(tmp_path):
    write_places(tmp_path, {"a": GROUND})
    (tmp_path / "a/place.toml").write_text('width = "73 cm"')
    notes = []
    assert read_wishes(list_places(tmp_path)[0], notes.append).width is None
    assert "width = 0.73" in notes[0]


@pytest.mark.parametrize(
    "arrays",
    [
        {"photo_names": np.frombuffer(b"no end", np.uint8)},
        {"photo_maps": np.ones((1, 8), np.float32)},
        {"spots": np.full((1, 4), np.nan, np.float32)},
        {"planes": np.ones(7, np.float32)},
        {"route": np.array([0, 3], np.int32)},
        {"route": np.array([1, 1], np.int32)},
    ],
)
def test_malformed_marks_are_refused(folder, arrays):
    path = folder / "model.places"
    with pytest.raises(ModelError, match=r"damaged.*(photo|route)"):
        Model(encode_model(read_model(path).manifest, load_file(path) | arrays))


def test_export_follows_new_words_and_names_but_not_moved_spots(tmp_path):
    toml, notes = tmp_path / "train/a/place.toml", []
    write_places(tmp_path / "train", {"a": facade(0)[:240, :320], "b": facade(1)[:240, :320]})
    toml.write_text(SPOT.format("0.jpg", 100, 100))
    train_model(tmp_path / "train", tmp_path)
    (tmp_path / "train/b/0.jpg").rename(tmp_path / "train/b/new.jpg")
    for x, title, stale in (100, "Gate", 0), (200, "Door", 1):
        toml.write_text(SPOT.format("0.jpg", x, 100).replace("Door", "Gate"))
        export_model(tmp_path / "run", tmp_path / "model.places", on_stale=notes.append)
        (spot,) = load(tmp_path).recognize(facade(0)[:240, :320]).spots
        assert (round(spot.x), spot.title, len(notes)) == (100, title, stale)
    assert load(tmp_path).recognize(facade(1)[:240, :320]).photo == "new.jpg"
