import pytest

from placeprint.errors import WriteError
from placeprint_export import site
from support import assert_refused, cli


@pytest.fixture
def web_files(tmp_path, monkeypatch):
    folder = tmp_path / "built"
    folder.mkdir()
    (folder / "index.html").write_text('<meta name="generator" content="placeprint" />{{title}}')
    (folder / "service-worker.js").write_text("")
    monkeypatch.setattr(site, "WEB_FILES", folder)
    return folder


def test_a_site_holds_the_very_model_and_can_be_written_again(model, web_files, tmp_path):
    out = tmp_path / "site"
    site.write_site(model, out, "<A & B>")
    (out / "CNAME").write_text("mine")
    worker = (out / "service-worker.js").read_text()
    assert "&lt;A &amp; B&gt;" in (out / "index.html").read_text()
    site.write_site(model, out)
    assert (out / "model.places").read_bytes() == model.read_bytes()
    assert (out / "CNAME").read_text() == "mine" and (
        out / "service-worker.js"
    ).read_text() != worker


def test_someone_else_s_page_is_not_replaced(model, web_files, tmp_path):
    (tmp_path / "index.html").write_text("my home page")
    with pytest.raises(WriteError, match="not part of a placeprint site"):
        site.write_site(model, tmp_path)
    assert (tmp_path / "index.html").read_text() == "my home page"


def test_an_install_without_web_files_says_how_to_get_them(model, web_files, tmp_path):
    (web_files / "index.html").unlink()
    with pytest.raises(WriteError, match="make dist"):
        site.write_site(model, tmp_path / "site")
    assert_refused(
        cli("site", web_files / "service-worker.js", "-o", tmp_path / "site"),
        "not a placeprint model",
    )
