"""Each way to install, in a clean environment outside the checkout. It takes minutes and needs a
package index, so it runs only with `make test-install`."""

import json
import subprocess
import sys
import tarfile
import zipfile

import pytest

from placeprint_bench.town import photograph, place_name
from support import ROOT, assert_refused, cli, json_lines, write_turned_video

pytestmark = pytest.mark.install


@pytest.fixture(scope="module")
def dist():
    (wheel,), (sdist,) = (ROOT / "dist").glob("*.whl"), (ROOT / "dist").glob("*.tar.gz")
    return {"wheel": wheel, "sdist": sdist, "git": f"git+file://localhost{ROOT.as_posix()}"}


def pip(python, *arguments):
    subprocess.run([python, "-m", "pip", "--quiet", *arguments], check=True, cwd=python.parent)


def new_environment(folder):
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    return folder / "bin/python"


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    """The sources share it, so that the dependencies are installed only once."""
    return new_environment(tmp_path_factory.mktemp("desktop"))


@pytest.fixture
def python(desktop):
    yield desktop
    pip(desktop, "uninstall", "--yes", "placeprint")


def assert_recognizes(python, model, town_folder, cwd):
    done = cli(
        "recognize",
        model,
        town_folder / "test" / place_name(1),
        "--json",
        "--draw",
        "drawn",
        python=python,
        cwd=cwd,
    )
    assert [line["place"] for line in json_lines(done)] == [
        place_name(1)
    ] * 2 and done.returncode == 0


# The wheel is itself built from the sdist.
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_main_job_runs(dist, python, town_folder, tmp_path, source):
    address = dist[source] if source == "git" else dist[source].as_uri()
    pip(python, "install", f"placeprint[train] @ {address}")
    for arguments in (
        ("train", town_folder / "train", "-o", "run"),
        ("export", "run", "-o", "m.places"),
    ):
        assert cli(*arguments, python=python, cwd=tmp_path).returncode == 0
    assert_recognizes(python, "m.places", town_folder, tmp_path)
    done = cli("site", "m.places", "-o", "site", python=python, cwd=tmp_path)
    if source == "git":
        assert_refused(done, "make dist")
    else:
        assert "localhost" in done.stdout and (tmp_path / "site/core.wasm").is_file()
        assert "musl" in (tmp_path / "site/THIRD-PARTY-NOTICES.txt").read_text()


def assert_reads_video(python, folder):
    """A phone's portrait video, under a name that is not ASCII."""
    video = write_turned_video(folder / "金閣寺.mp4", [photograph(1, 0)] * 4, turns=1)
    script = (
        "import sys; from placeprint.capture.video import Video\n"
        "print(*(frame.shape[:2] for _, frame in Video(sys.argv[1])))"
    )
    shapes = subprocess.check_output([python, "-c", script, video], text=True, cwd=folder)
    assert shapes.strip() == " ".join(["(480, 640)"] * 4)


def test_the_device_install_at_its_floors(dist, model, town_folder, tmp_path):
    python = new_environment(tmp_path / "device")
    floors = "numpy==1.24.2", "pillow==11.3.0", "click==8.1.3", "rich==13.3.1"
    pip(python, "install", dist["wheel"], *floors)
    listed = json.loads(subprocess.check_output([python, "-m", "pip", "list", "--format=json"]))
    assert not {"scikit-learn", "scipy", "onnx", "skl2onnx", "openpyxl", "segno"} & {
        package["name"] for package in listed
    }
    assert_reads_video(python, tmp_path)  # with the newest OpenCV for that numpy, as on Bookworm
    pip(python, "install", "--no-deps", "opencv-python-headless==4.8.0.76")
    assert_reads_video(python, tmp_path)
    assert_recognizes(python, model, town_folder, tmp_path)
    test = town_folder / "test"
    for arguments in (
        ("--help",),
        ("inspect", model),
        ("evaluate", model, test),
        ("bench", model, test, "--queries", "12", "--peers", town_folder / "train"),
    ):
        done = cli(*arguments, python=python, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
    for arguments in (
        ("demo",),
        ("train", test, "-o", "run"),
        ("export", "run", "-o", "m"),
        ("reproduce", town_folder),
        ("evaluate", model, test, "--report", "r.html"),
    ):
        assert_refused(cli(*arguments, python=python, cwd=tmp_path), '".[train]"')
    site = "site", model, "-o", "site", "--content", town_folder / "train"
    assert_refused(cli(*site, python=python, cwd=tmp_path), '".[site]"')
    pip(python, "install", f"placeprint[site] @ {dist['wheel'].as_uri()}")
    assert cli(*site, python=python, cwd=tmp_path).returncode == 0


def test_the_wheel_carries_the_notices_of_the_code_in_it(dist):
    with zipfile.ZipFile(dist["wheel"]) as wheel:
        (name,) = (name for name in wheel.namelist() if ".dist-info/licenses/THIRD" in name)
        assert all(author in wheel.read(name) for author in (b"Wenzel Jakob", b"Goetghebuer"))


def test_the_sdist_holds_no_dependencies(dist):
    with tarfile.open(dist["sdist"]) as archive:
        assert not [
            name for name in archive.getnames() if "node_modules" in name or ".venv" in name
        ]
