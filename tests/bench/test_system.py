import pytest

from placeprint_bench import system


@pytest.mark.parametrize("bus", ["soc", "soc@107c000000"], ids=["Pi 4", "Pi 5"])
def test_throttling_is_read_from_the_firmware_s_file(monkeypatch, tmp_path, bus):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(system, "_DEVICES", tmp_path)
    assert system.throttled() is None
    (firmware := tmp_path / bus / f"{bus}:firmware").mkdir(parents=True)
    for flags, expected in ("0\n", False), ("50005\n", True):
        (firmware / "get_throttled").write_text(flags)
        assert system.throttled() is expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    [("throttled=0x0", False), ("throttled=0xe0000", True), ("Cannot open /dev/vcio", None)],
)
def test_throttling_is_asked_of_vcgencmd(monkeypatch, tmp_path, answer, expected):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(system, "_DEVICES", tmp_path)
    (tmp_path / "vcgencmd").write_text(f"#!/bin/sh\necho {answer}\n")
    (tmp_path / "vcgencmd").chmod(0o755)
    assert system.throttled() is expected
