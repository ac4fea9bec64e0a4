"""The site's folder: what is written, what is kept, and the preview."""

import base64
import hashlib
import http.client
import json
import re
import subprocess
import sys

import pytest

from placeprint.errors import WriteError
from placeprint_export.site import hosts, output, write_site
from site_support import publish, read_files, write_files
from support import ROOT, assert_refused, cli


def test_a_site_can_be_written_again(model, tmp_path):
    site = tmp_path / "site"
    write_site(model, site, "<A & B> {{edition}}")
    first = read_files(site)
    assert b"&lt;A &amp; B&gt; {{edition}}" in first["index.html"]
    assert json.loads(first["manifest.json"])["start_url"] == "./"
    (site / "CNAME").write_text("mine")
    write_site(model, site)
    assert (site / "release.json").read_bytes() != first["release.json"]
    write_site(model, site, "<A & B> {{edition}}")
    assert read_files(site) == first | {"CNAME": b"mine"}


def test_someone_else_s_page_is_not_replaced(model, tmp_path):
    site = write_files(tmp_path / "site", {"index.html": "my home page"})
    with pytest.raises(WriteError, match=r"index\.html: is not part of a placeprint site"):
        write_site(model, site)
    assert read_files(site) == {"index.html": b"my home page"}


def test_an_edit_stays_and_phones_are_told_to_expect_it(model, tmp_path):
    publish(model, tmp_path, {"places.csv": "place,title\nElm Bakery,One"})
    site = write_files(tmp_path / "site", {"guide.css": "mine"})
    for title in "Two", "Three":
        guide, remarks = publish(
            model, tmp_path, {"places.csv": f"place,title\nElm Bakery,{title}"}
        )
        assert guide["places"]["Elm Bakery"]["title"] == {"en": title}
        assert remarks.notes == [f"{site / 'guide.css'}: was edited, and stays as it is."]
    listed = json.loads((site / "release.json").read_text())["files"]
    assert listed["guide.css"]["digest"] == hashlib.sha256(b"mine").hexdigest()
    assert (site / "guide.css").read_text() == "mine"


def test_an_edit_that_would_be_lost_stops_everything(model, tmp_path):
    write_site(model, site := tmp_path / "site", "One")
    before = read_files(write_files(site, {"index.html": "edited"}))
    with pytest.raises(WriteError, match=r"index\.html: was edited"):
        write_site(model, site, "Two")
    assert read_files(site) == before


def test_a_run_that_was_cut_short_leaves_nothing_that_looks_edited(model, tmp_path, monkeypatch):
    write_site(model, site := tmp_path / "site", "One")
    write = output.write_atomically
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(
            output,
            "write_atomically",
            lambda p, d: 1 / 0 if p.name == "manifest.json" else write(p, d),
        )
        write_site(model, site, "Two")
    assert b"Two" in (site / "index.html").read_bytes()
    write_site(model, site, "Three")
    write_site(model, tmp_path / "fresh", "Three")
    assert read_files(site) == read_files(tmp_path / "fresh")


def write_first_release_site(site):
    """With the digests that placeprint 0.1.0 put before its service worker."""
    files = {"page.js": b"old", "page.css": b"old", "manifest.json": b"{}", "onnxruntime.bin": b"x"}
    digests = {n: base64.b64encode(hashlib.sha256(c).digest()).decode() for n, c in files.items()}
    version = hashlib.sha256(json.dumps(digests).encode() + b"pageworker").hexdigest()[:16]
    worker = f"const RELEASE = {json.dumps({'version': version, 'digests': digests})};\nworker"
    files |= {"index.html": "page", "service-worker.js": worker, "model.places": "old"}
    return write_files(site, files | {"types/index.d.ts": ""})


def test_a_site_of_the_first_release_is_taken_over_but_for_its_edits(model, tmp_path):
    site = write_files(write_first_release_site(tmp_path / "site"), {"page.css": "edited"})
    assert "page.css: was edited, so it stays" in write_site(model, site).remarks.notes[0]
    write_site(model, tmp_path / "fresh")
    assert read_files(site) == read_files(tmp_path / "fresh") | {"page.css": b"edited"}
    other = write_files(write_first_release_site(tmp_path / "other"), {"index.html": "edited"})
    with pytest.raises(WriteError, match=r"index\.html: was edited"):
        write_site(model, other)


def test_a_model_is_cut_into_parts_only_past_the_limit(model, tmp_path, monkeypatch):
    write_site(model, site := tmp_path / "site")
    size = len(whole := (site / "model.places").read_bytes())
    assert hosts.MAX_FILE_BYTES == 25 * 1024 * 1024
    for limit, sizes in (size, [size]), (size - 1, [size - 1, 1]), (size, [size]):
        monkeypatch.setattr(hosts, "MAX_FILE_BYTES", limit)
        write_site(model, site)
        parts = [path.read_bytes() for path in sorted(site.glob("model*"))]
        assert list(map(len, parts)) == sizes and b"".join(parts) == whole
        assert (site / "model.places").exists() == (len(sizes) == 1)


@pytest.mark.parametrize("damage", ["cut short", "emptied", "one bit", "overwritten"])
def test_a_damaged_model_is_mended(model, tmp_path, damage):
    write_site(model, site := tmp_path / "site")
    whole = read_files(site)
    data = whole["model.places"]
    damaged = {
        "cut short": data[:9000],
        "emptied": b"",
        "one bit": data[:-1] + bytes([data[-1] ^ 1]),
        "overwritten": b"<html>",
    }
    write_files(site, {"model.places": damaged[damage], "icon-192.png": whole["icon-192.png"][:9]})
    notes = write_site(model, site).remarks.notes
    assert read_files(site) == whole
    assert [note.endswith("has been written again.") for note in notes] == [True, True]


def test_a_whole_model_that_was_put_there_stays(model, tmp_path):
    other = (ROOT / "tests/fixtures/format-1/synthetic.places").read_bytes()
    write_site(model, site := tmp_path / "site")
    (site / "model.places").write_bytes(other)
    assert "is another model, and stays" in write_site(model, site).remarks.notes[0]
    assert (site / "model.places").read_bytes() == other


def test_a_site_has_no_types(model, web_files, tmp_path):
    write_files(web_files, {"placeprint.d.ts": "", "types/index.d.ts": ""})
    write_site(model, tmp_path / "site")
    assert not [name for name in read_files(tmp_path / "site") if ".ts" in name]


def test_the_photo_folder_is_never_inside_the_site(model, tmp_path):
    photos = write_files(tmp_path / "photos", {"guide.toml": ""})
    for site in photos, tmp_path:
        with pytest.raises(WriteError, match="holds the training photos"):
            write_site(model, site, content=photos)


def test_wrong_calls_and_inputs_are_named(model, web_files, tmp_path):
    (web_files / "index.html").unlink()
    with pytest.raises(WriteError, match="make dist"):
        write_site(model, tmp_path / "site")
    not_one = web_files / "guide.css"
    assert_refused(cli("site", not_one, "-o", tmp_path / "site"), not_one, "not a placeprint model")
    assert_refused(cli("site", "--serve", "-o", tmp_path), "holds no site")
    assert cli("site", model).returncode == 2


def test_the_preview_serves_the_site_with_ranges_and_nothing_private(tmp_path):
    files = {"index.html": "page", "media/a.mp3": "0123456789", "m.places.own": "", ".hidden": ""}
    site = write_files(tmp_path / "site", files)
    write_files(tmp_path, {"outside.txt": ""})
    command = [sys.executable, "-m", "placeprint", "site", "--serve", "-o", site, "--port"]
    with subprocess.Popen([*command, "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            port = re.search(r"localhost:(\d+)/ ", server.stdout.readline())[1]

            def get(path, **headers):
                connection = http.client.HTTPConnection("127.0.0.1", int(port))
                connection.request("GET", path, headers=headers)
                with connection.getresponse() as answer:
                    return answer.status, answer.read()

            assert get("/?from=poster") == (200, b"page")
            assert get("/media/a.mp3", Range="bytes=2-4") == (206, b"234")
            assert get("/media/a.mp3", Range="bytes=8-") == (206, b"89")
            for path in "/media/", "/m.places.own", "/.hidden", "/../outside.txt":
                assert get(path)[0] == 404
            assert_refused(cli(*command[3:], port), f"Port {port}", "--port")
        finally:
            server.terminate()
