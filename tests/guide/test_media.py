"""Pictures, audio and the stylesheet: what is published, and what is trained on."""

import io
import struct
import subprocess

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms

from placeprint_bench.accuracy import labelled_photos
from placeprint_export.site import media
from placeprint_trainer.photos.listing import list_places
from site_support import publish, read_files, write_files
from support import ffmpeg, program


def picture(size=(40, 30), colour="red", kind="JPEG", mode="RGB", **options):
    file = io.BytesIO()
    Image.new(mode, size, colour).save(file, kind, **options)
    return file.getvalue()


def test_only_a_named_picture_is_published_small_upright_and_bare(model, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "SECRET"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = "SECRET"
    files = {
        "Elm Bakery/Big.JPG": picture((4000, 3000), exif=exif, comment="SECRET", xmp=b"SECRET"),
        "Elm Bakery/private.jpg": picture(),
        "Elm Bakery/place.toml": 'picture = "big.jpg"',
    }
    guide, _ = publish(model, tmp_path, files)
    own, site = guide["places"]["Elm Bakery"]["picture"]["en"], read_files(tmp_path / "site")
    assert {name for name in site if "media/" in name} == {own["file"], own["thumbnail"]}
    assert Image.open(io.BytesIO(site[own["file"]])).size == (960, 1280)
    assert not any(b"SECRET" in content for content in site.values())

    publish(model, tmp_path, {"Elm Bakery/place.toml": ""})
    assert not (tmp_path / "site/media").exists()


def test_a_colour_profile_is_applied_before_it_is_dropped(model, tmp_path):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")
    files = {"a.jpg": picture(icc_profile=swapped), "places.csv": "place,picture\nElm Bakery,a.jpg"}
    guide, _ = publish(model, tmp_path, files)
    shown = Image.open(tmp_path / "site" / guide["places"]["Elm Bakery"]["picture"]["en"]["file"])
    assert np.allclose(shown.getpixel((9, 9)), (0, 0, 255), atol=6)


@pytest.mark.parametrize(("ink", "ground"), [("white", 0x22), ("navy", 255)])
def test_a_see_through_logo_gets_a_ground_that_it_shows_on(model, tmp_path, ink, ground):
    logo, file = Image.new("RGBA", (90, 60)), io.BytesIO()
    logo.paste(ink, (20, 20, 70, 40))
    logo.save(file, "PNG")
    guide, _ = publish(model, tmp_path, {"l.png": file.getvalue(), "guide.toml": 'logo = "l.png"'})
    for name in guide["logo"]["file"], "icon-192.png":
        corner = Image.open(tmp_path / "site" / name).convert("RGB").getpixel((0, 0))
        assert corner[0] == pytest.approx(ground, abs=1)


def sound_of(path):
    command = [program("ffmpeg"), "-v", "error", "-i", path, "-f", "s16le", "-"]
    return subprocess.check_output(command)


@pytest.mark.parametrize("ending", [".mp3", ".m4a", ".wav"])
def test_audio_loses_its_tags_and_keeps_its_sound(model, tmp_path, ending):
    tags = "-metadata artist=SECRET -metadata creation_time=2020-01-01 -write_id3v1 1"
    source = ffmpeg(tmp_path / f"a{ending}", f"-f lavfi -i sine=d=1 {tags}")
    assert b"SECRET" in source.read_bytes()
    files = {
        "media/voice": source.read_bytes(),
        "places.csv": "place,audio\nElm Bakery,media\\voice",
    }
    guide, _ = publish(model, tmp_path, files)
    published = tmp_path / "site" / guide["places"]["Elm Bakery"]["audio"]["en"]
    assert published.suffix == ending and sound_of(published) == sound_of(source) != b""
    in_1904_seconds = (3660681600).to_bytes(4)
    assert b"SECRET" not in published.read_bytes() and in_1904_seconds not in published.read_bytes()


@pytest.mark.parametrize(
    "way",
    [
        "alac.m4a -c:a alac -ac 2",
        "ima.wav -c:a adpcm_ima_wav",
        "ms.wav -c:a adpcm_ms",
        "gsm.wav -c:a libgsm_ms -ar 8000",
        "law.wav -c:a pcm_mulaw",
        "surround.flac -ac 6 -ar 96000",
        "voice.ogg -c:a libopus",
    ],
)
def test_audio_that_some_browser_cannot_play_becomes_mp3(model, tmp_path, way):
    name, _, options = way.partition(" ")
    source = ffmpeg(tmp_path / name, f"-f lavfi -i sine=f=440:d=1 -metadata title=SECRET {options}")
    files = {name: source.read_bytes(), "places.csv": f"place,audio\nElm Bakery,{name}"}
    guide, _ = publish(model, tmp_path, files)
    published = tmp_path / "site" / guide["places"]["Elm Bakery"]["audio"]["en"]
    assert published.suffix == ".mp3" and b"SECRET" not in published.read_bytes()
    wav = ffmpeg(tmp_path / "heard.wav", "-i", published, "-ac 1 -ar 8000")
    heard = np.frombuffer(sound_of(wav), "<i2")
    assert len(heard) == pytest.approx(8000, rel=0.1)
    assert np.abs(np.fft.rfft(heard, 8000)).argmax() == 440


def test_amr_in_m4a_becomes_mp3(model, tmp_path):
    """Its frames are drawn at random, since few builds of ffmpeg can encode it."""
    frames = b"".join(b"\x3c" + np.random.default_rng(n).bytes(31) for n in range(50))
    write_files(tmp_path, {"a.amr": b"#!AMR\n" + frames})
    source = ffmpeg(tmp_path / "a.m4a", "-i", tmp_path / "a.amr", "-c copy -f 3gp")
    files = {"a.m4a": source.read_bytes(), "places.csv": "place,audio\nElm Bakery,a.m4a"}
    guide, _ = publish(model, tmp_path, files)
    published = tmp_path / "site" / guide["places"]["Elm Bakery"]["audio"]["en"]
    assert published.suffix == ".mp3" and len(sound_of(published)) == pytest.approx(88200, rel=0.1)


@pytest.mark.parametrize("way", ["wav", "adts", "mp3 -q:a 2"])
def test_audio_that_states_no_length_is_published_whole(model, tmp_path, way):
    noise = "-v error -f lavfi -i anoisesrc=d=9,volume='gt(t,5)':eval=frame -f"
    streamed = subprocess.check_output([program("ffmpeg"), *f"{noise} {way} -".split()])
    guide, _ = publish(model, tmp_path, {"a": streamed, "places.csv": "place,audio\nElm Bakery,a"})
    published = tmp_path / "site" / guide["places"]["Elm Bakery"]["audio"]["en"]
    assert len(sound_of(published)) == pytest.approx(9 * 96_000, rel=0.01)


def test_a_cover_and_a_late_tag_are_dropped(model, tmp_path):
    (cover := tmp_path / "cover.jpg").write_bytes(picture(comment="SECRET"))
    sound = ffmpeg(tmp_path / "a.mp3", "-f lavfi -i sine=d=1 -i", cover, "-map 0 -map 1 -c:v copy")
    item = struct.pack("<II", 6, 0) + b"Artist\0SECRET"
    ape = item + b"APETAGEX" + struct.pack("<IIII8x", 2000, len(item) + 32, 1, 0)
    files = {"a.mp3": sound.read_bytes() + ape, "places.csv": "place,audio\nElm Bakery,a.mp3"}
    guide, _ = publish(model, tmp_path, files)
    published = tmp_path / "site" / guide["places"]["Elm Bakery"]["audio"]["en"]
    assert b"SECRET" not in published.read_bytes() and sound_of(published) == sound_of(sound)


def test_a_picture_is_made_again_only_if_it_or_its_copy_has_changed(model, tmp_path, monkeypatch):
    made, make = [], media.card_picture
    monkeypatch.setattr(media, "card_picture", lambda path: made.append(path) or make(path))
    publish(model, tmp_path, {"a.jpg": picture(), "places.csv": "place,picture\nElm Bakery,a.jpg"})
    first = read_files(tmp_path / "site")
    publish(model, tmp_path, {})
    assert len(made) == 1 and read_files(tmp_path / "site") == first
    next(tmp_path.glob("site/media/*")).write_bytes(b"")
    publish(model, tmp_path, {})
    assert len(made) == 2 and read_files(tmp_path / "site") == first
    guide, _ = publish(model, tmp_path, {"a.jpg": picture((50, 30))})
    assert guide["places"]["Elm Bakery"]["picture"]["en"]["width"] == 50


def test_media_that_cannot_be_used_are_named(model, tmp_path):
    wav, m4a = (ffmpeg(tmp_path / name, "-f lavfi -i sine=d=1") for name in ("a.wav", "a.m4a"))
    film = ffmpeg(tmp_path / "a.mp4", "-f lavfi -i testsrc=d=0.2:s=32x32 -f lavfi -i sine=d=0.2")
    (tmp_path / "outside.jpg").write_bytes(picture())
    cases = {
        ("picture", "../outside.jpg"): (None, "is not a file in"),
        ("picture", str(tmp_path / "outside.jpg")): (None, "is not a file in"),
        ("picture", "cut.jpg"): (picture((400, 300))[:900], "is damaged"),
        ("audio", "notes.mp3"): ("my notes", "Save it as MP3"),
        ("audio", "film.m4a"): (film.read_bytes(), "Save it as MP3"),
        ("audio", "cut.wav"): (wav.read_bytes()[:5000], "cut off"),
        ("audio", "cut.m4a"): (m4a.read_bytes()[:5000], "cut off"),
        ("audio", "list.mp3"): (f"ffconcat version 1.0\nfile {wav.name}\n", "Save it as MP3"),
        ("audio", "huge.mp3"): (bytes((25 << 20) + 1), "over 25 MiB"),
    }
    for (kind, name), (content, cause) in cases.items():
        files = {"places.csv": f"place,{kind}\nElm Bakery,{name}"}
        guide, remarks = publish(model, tmp_path, files | ({name: content} if content else {}))
        (fault,) = remarks.faults
        assert name in fault and cause in fault and not guide["places"]["Elm Bakery"].get(kind)


def test_the_stylesheet_brings_its_fonts_and_loads_nothing_from_elsewhere(model, tmp_path):
    css = """@import "https://example.org/a.css"; /* url(gone.png) */
    a { src: url( 'fonts/Our%20Font.woff2?v=1' ); background: url(//example.org/b.png) }"""
    files = {"guide.toml": 'stylesheet = "look/ours.css"', "look/ours.css": css}
    _, remarks = publish(model, tmp_path, files | {"look/fonts/Our Font.woff2": "font"})
    (font,) = tmp_path.glob("site/media/*.woff2")
    published = (tmp_path / "site/owner.css").read_text()
    assert f'url( "media/{font.name}" )' in published and "example.org" not in published
    assert len(remarks.faults) == 2 and all("example.org" in fault for fault in remarks.faults)


def trained_on(folder, names, texts):
    write_files(folder, dict.fromkeys(names, picture()) | texts)
    left_out = []
    places = list_places(folder, left_out.append)
    return [p.relative_to(folder).as_posix() for place in places for p in place.files], left_out


def test_guide_content_is_neither_trained_on_nor_reported(tmp_path, capsys):
    training = ["A/cardinal.jpg", "A/front.jpg", "B/card.jpg", "C/front.jpg", "C/side.jpg"]
    training.insert(3, "C/back.jpg")
    content = ["A/card.jpg", "A/Card-de.jpg", "A/media/1.jpg", "A/media/spare.jpg", "logo.png"]
    content += ["media/b.jpg", "media/spare.jpg", "portraits/b.jpg", "look/paper.png", "B.jpg"]
    texts = {
        "guide.toml": 'logo = "logo.png"\nstylesheet = "look/ours.css"',
        "look/ours.css": "body { background: url(paper.png), url(../C/front.jpg) }",
        "A/place.toml": 'picture_it = "media/1.jpg"\npicture_nl = "front.jpg"\naudio = "a.mp3"',
        "places.csv": "place,picture,picture_de,picture_fr,picture_it,audio\n"
        "A,card.jpg,card-de.jpg,cardinal.jpg\n"
        "B,media/b.jpg,portraits/b.jpg,B.jpg,C/side.jpg,sound/b.mp3",
    }
    texts |= dict.fromkeys(["A/a.mp3", "sound/b.mp3", "places.ods", "site/.placeprint-site"], "x")
    assert trained_on(tmp_path, [*training, *content, "site/icon.png"], texts) == (training, [])
    assert [p.path for p in labelled_photos(tmp_path, None, "ABC")] == [
        tmp_path / n for n in training
    ]
    assert capsys.readouterr().err == ""


def test_in_a_flat_folder_a_place_s_own_picture_is_trained_on(tmp_path):
    texts = {
        "places.csv": "place,picture\nA,A.jpg\nB,B-card.jpg",
        "guide.toml": 'logo = "logo.png"',
    }
    names = ["A.jpg", "B.jpg", "C.jpg"]
    assert trained_on(tmp_path, [*names, "B-card.jpg", "logo.png"], texts) == (names, [])


def test_a_folder_without_a_guide_is_trained_on_as_it_is(tmp_path):
    names = ["A/card.jpg", "A/media/1.jpg", "media/1.jpg"]
    for sheet, said in ("name,latitude\nA,59.3", "is left out"), (b"\xe9", "is not UTF-8"):
        files, left_out = trained_on(tmp_path, names, {"places.csv": sheet})
        assert files == names and said in left_out[0]
