"""Runs the browser tests in runtime/web/test."""

import os
import shutil
import subprocess

import pytest

from placeprint_export.site import WEB_FILES
from support import ROOT

WEB = ROOT / "runtime/web"


def need_web_tools():
    if not (WEB_FILES.is_dir() and (WEB / "node_modules").is_dir()):
        pytest.skip("the web files are not built: run `make web`")
    if not (os.environ.get("CHROMIUM") or shutil.which("chromium")):
        pytest.skip("chromium is not installed")


def run_node(script, *options, **paths):
    environment = os.environ | {name: str(path) for name, path in paths.items()}
    done = subprocess.run(
        ["node", "--test-reporter=tap", *options, WEB / "test" / script],
        env=environment,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0 and "# fail 0" in done.stdout and "# pass 0" not in done.stdout, (
        done.stdout + done.stderr
    )
