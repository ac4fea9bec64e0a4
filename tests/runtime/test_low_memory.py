import subprocess
import sys

import pytest
from PIL import Image

from support import assert_refused

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

SCRIPT = """
import resource, sys
import numpy
from placeprint import Recognizer
from placeprint.commands import main as cli
from placeprint.pictures import images
from placeprint.pictures.opencv import cv2

def recognize(self, source, original=Recognizer.recognize):
    used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + 30_000_000, -1))
    {work}

Recognizer.recognize = recognize
cli.main()
"""


@pytest.mark.parametrize(
    ("work", "words"),
    [
        ("original(self, source)", ["big.png", "more memory than is free"]),
        ("numpy.ones(10**9)", ["not enough memory"]),
        ("cv2.resize(numpy.ones((2, 2)), (9000, 9000))", ["not enough memory"]),
    ],
)
def test_low_memory_is_named(model, tmp_path, work, words):
    Image.new("1", (12_000, 12_000)).save(tmp_path / "big.png", compress_level=1)
    command = [sys.executable, "-c", SCRIPT.format(work=work), "recognize", model, "big.png"]
    assert_refused(subprocess.run(command, capture_output=True, text=True, cwd=tmp_path), *words)
