"""Runs the JavaScript library's reference cases in WebKit."""

import shutil

from node_runner import run_node
from support import ROOT, program


def test_the_library_in_webkit(reference, tmp_path):
    site = tmp_path / "site"
    packages = shutil.ignore_patterns("node_modules")
    shutil.copytree(reference["trees"].model.parent, site, ignore=packages)
    for name in ("placeprint.js", "worker.js", "core.wasm"):
        shutil.copy(ROOT / "build/npm" / name, site)
    tools = {"WEBKIT_DRIVER": program("WebKitWebDriver"), "XVFB": program("Xvfb")}
    run_node("webkit.test.js", SITE=site, **tools)
