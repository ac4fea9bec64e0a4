"""Python and Node processes teach one file, and are paused and killed at every step."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from node_runner import WEB, need_web_tools
from placeprint import Recognizer
from support import assert_refused, cli

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals")
SPECK = np.zeros((2, 2), np.uint8)
COMMANDS = {
    "python": [sys.executable, Path(__file__).with_name("teacher.py")],
    "node": ["node", WEB / "test/teacher.js"],
}


def start(language, device, lines, pause_at=None):
    need_web_tools()
    child = subprocess.Popen(
        [*COMMANDS[language], device],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"PAUSE_AT": str(pause_at)},
    )
    child.stdin.write("".join(f"{line}\n" for line in lines))
    child.stdin.close()
    return child


def finish(child):
    """The lines that it has acknowledged."""
    with child:
        return child.stdout.read().splitlines()


@pytest.mark.parametrize(("first", "second"), [("python", "node"), ("node", "python")])
@pytest.mark.parametrize("line", ["teach new", "forget old"])
def test_a_pause_at_any_step_loses_nothing(model, tmp_path, first, second, line):
    def paused_at(step):
        device = shutil.copy(model, tmp_path / f"{step}.places")
        for name in "old", "kept":
            Recognizer(device).teach(name, SPECK)
        Path(f"{device}.own").chmod(0o600)
        child = start(first, device, [line], step)
        state = os.waitid(os.P_PID, child.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        assert finish(start(second, device, ["teach a", "teach b"])) == ["teach a", "teach b"]
        child.send_signal(signal.SIGCONT)
        assert finish(child) == [line]
        left = {"old", "new"} if line == "teach new" else set()
        assert Recognizer(device).taught == dict.fromkeys({"kept", "a", "b"} | left, 1)
        assert Path(f"{device}.own").stat().st_mode & 0o777 == 0o600
        return state.si_code == os.CLD_STOPPED

    with ThreadPoolExecutor(16) as pool:  # most wait for a turn to be taken away
        paused = list(pool.map(paused_at, range(16)))
    assert sum(paused) >= 7 and not paused[-1]
    assert not [*tmp_path.glob("*.writer"), *tmp_path.glob(".*")]


def test_nothing_that_was_acknowledged_is_lost_to_kills(device):
    rng = random.Random(0)
    children = [
        start(language, device, (f"teach {language}{n}-{i}" for i in range(400)))
        for language in COMMANDS
        for n in range(2)
    ]
    first = [child.stdout.readline().strip() for child in children]
    for child in rng.sample(children, 4):
        time.sleep(rng.uniform(0, 0.2))
        child.kill()
    names = {line.split()[1] for line in (*first, *(x for c in children for x in finish(c)))}
    Recognizer(device).teach("last", SPECK)
    assert names | {"last"} <= set(Recognizer(device).taught)


@pytest.mark.parametrize("command", ["inspect", "recognize", "evaluate", "watch", "forget"])
def test_a_mistyped_file_is_refused_by_commands_that_read_it(device, town_folder, command):
    given = () if command == "inspect" else (town_folder / "test",)
    done = cli(command, device, *given, "--taught", device.with_name("typo.own"))
    assert_refused(done, "typo.own", "is not there")
