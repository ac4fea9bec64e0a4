"""What Windows, macOS and 32-bit boards do otherwise. Their calls are mocks here."""

import errno
import fcntl
import math
import os
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import cv2
import pytest
from packaging.requirements import Requirement

from placeprint import Recognizer, atomic, terminal
from placeprint.commands.main import with_wildcards_expanded
from placeprint.errors import WriteError
from support import ROOT


def hold_open(monkeypatch, tries):
    """Renaming fails so many times, as on Windows while a program has the file open."""
    replace, refusals = os.replace, iter(range(tries))

    def refusing(source, target):
        if next(refusals, None) is None:
            return replace(source, target)
        error = PermissionError(errno.EACCES, "Access is denied")
        error.winerror = 5
        raise error

    monkeypatch.setattr(os, "replace", refusing)


def test_a_reader_on_windows_is_waited_for(tmp_path, monkeypatch):
    hold_open(monkeypatch, 2)
    atomic.write_atomically(tmp_path / "file", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]


def test_a_file_that_stays_open_on_windows_is_named_and_kept(tmp_path, monkeypatch):
    (tmp_path / "file").write_bytes(b"old")
    hold_open(monkeypatch, 10**9)
    monkeypatch.setattr(atomic, "_PATIENCE_SECONDS", 0.05)
    with pytest.raises(WriteError, match="Close the program that has it open"):
        atomic.write_atomically(tmp_path / "file", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(
    ("answer", "steps"),
    [(None, ["full"] * 2), (errno.ENOTSUP, ["full", "fsync"] * 2), (errno.EIO, ["full"])],
)
def test_macos_flushes_the_drive_s_own_cache(tmp_path, monkeypatch, answer, steps):
    taken = []

    def control(descriptor, command):
        taken.append(command)
        if answer:
            raise OSError(answer, os.strerror(answer))

    monkeypatch.setattr(fcntl, "F_FULLFSYNC", "full", raising=False)
    monkeypatch.setattr(fcntl, "fcntl", control)
    monkeypatch.setattr(os, "fsync", lambda descriptor: taken.append("fsync"))
    monkeypatch.setattr(sys, "platform", "darwin")
    if answer == errno.EIO:
        with pytest.raises(WriteError, match="Input/output error"):
            atomic.write_atomically(tmp_path / "file", b"new")
    else:
        atomic.write_atomically(tmp_path / "file", b"new")
    assert taken == steps


def test_only_wildcards_are_expanded_in_arguments(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "a1.jpg", "a[1].jpg", "b.png":
        Path(name).touch()
    kept = ["a[1].jpg", "rtsp://ann:$HOME%%$$@camera/hall?key=1", "*.gif", ""]
    assert with_wildcards_expanded(kept) == kept
    assert with_wildcards_expanded(["*.jpg", "a[1].jp?"]) == ["a1.jpg", "a[1].jpg", "a[1].jpg"]


@pytest.mark.parametrize(
    ("system", "words"),
    [("posix", r"'my\site' 'Tom & Ann'"), ("nt", r'my\site "Tom & Ann"')],
)
def test_a_suggested_command_is_quoted_for_the_system_s_shell(monkeypatch, system, words):
    monkeypatch.setattr(terminal, "os", SimpleNamespace(name=system))
    assert " ".join(map(terminal.shell_word, ["my\\site", "Tom & Ann"])) == words


def test_onnxruntime_is_required_only_where_it_has_wheels():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    (marker,) = (own.marker for own in map(Requirement, listed) if own.name == "onnxruntime")
    wheels, none = ["x86_64", "AMD64", "aarch64", "arm64"], ["armv6l", "armv7l", "armv8l", "i686"]
    assert [name for name in wheels + none if marker.evaluate({"platform_machine": name})] == wheels


def test_without_onnxruntime_the_trees_give_the_same_answers(reference, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    cases = reference["trees"]
    recognizer = Recognizer(cases.model, math.inf)
    for frame, answer in zip(cases.frames, cases.answers, strict=True):
        result = recognizer.recognize(cv2.imread(str(frame), cv2.IMREAD_GRAYSCALE)).to_dict()
        for field in "place", "confidence", "shortlist":
            assert result[field] == answer[field]
