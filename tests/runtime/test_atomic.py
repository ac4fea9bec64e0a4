import os
import subprocess
import sys

import pytest

from placeprint.atomic import write_atomically
from placeprint.errors import WriteError


def test_a_full_disk_leaves_the_old_file_and_no_litter(tmp_path):
    resource = pytest.importorskip("resource")
    (tmp_path / "file").write_bytes(b"old")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, before[1]))
    try:
        with pytest.raises(WriteError, match="file: cannot be written"):
            write_atomically(tmp_path / "file", bytes(100_000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_kill_before_the_rename_leaves_the_old_file(tmp_path):
    (tmp_path / "file").write_bytes(b"old")
    script = (
        "import os, pathlib, sys; from placeprint.atomic import write_atomically\n"
        "os.fsync = lambda descriptor: os._exit(9)\n"
        "write_atomically(pathlib.Path(sys.argv[1]), b'new')"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "file"]).returncode == 9
    assert (tmp_path / "file").read_bytes() == b"old"


def test_a_drive_that_keeps_no_modes_is_written_to(tmp_path, monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError(1, "Operation not permitted")

    monkeypatch.setattr(os, "chmod", refuse)
    for data in b"old", b"new":
        write_atomically(tmp_path / "file", data)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]


def test_links_and_permissions_stay(tmp_path):
    write_atomically(tmp_path / "new/file", b"1")
    mask = os.umask(0)
    os.umask(mask)
    assert (tmp_path / "new/file").stat().st_mode & 0o777 == 0o666 & ~mask
    (tmp_path / "new/file").chmod(0o600)
    (tmp_path / "link").symlink_to("new/file")
    write_atomically(tmp_path / "link", b"2")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "new/file").read_bytes() == b"2"
    assert (tmp_path / "new/file").stat().st_mode & 0o777 == 0o600
    with pytest.raises(WriteError, match="not a plain file"):
        write_atomically(tmp_path, b"3")
