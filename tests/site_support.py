"""Steps that the tests of `site` share."""

import json

from placeprint_export.site import write_site


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read_files(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def read_guide(site):
    """What the page is given, with its places by name."""
    script = (site / "content.js").read_text()
    guide = json.loads(script.removeprefix("self.GUIDE = ").removesuffix(";\n"))
    return guide | {"places": {place.pop("name"): place for place in guide["places"]}}


def publish(model, folder, files):
    """Put `files` in folder/photos, and write folder/site. Returns the guide and the remarks."""
    photos = write_files(folder / "photos", files)
    remarks = write_site(model, folder / "site", content=photos).remarks
    return read_guide(folder / "site"), remarks
