import pytest

from placeprint_export.site import publishing
from site_support import write_files


@pytest.fixture(autouse=True)
def web_files(tmp_path_factory, monkeypatch):
    """Small stand-ins, so that these tests need no Node. tests/web runs the real pages."""
    page = '<meta name="placeprint-edition" content="{{edition}}">{{title}}'
    files = {"index.html": page, "qr.html": "{{labels}}", "guide.css": "a{}", "guide.js": ""}
    folder = write_files(tmp_path_factory.mktemp("built"), files)
    monkeypatch.setattr(publishing, "WEB_FILES", folder)
    return folder
