"""A process that does in Python what runtime/web/test/teacher.js does in Node."""

import itertools
import os
import signal
import sys

import numpy as np

from placeprint import Recognizer

if __name__ == "__main__":
    recognizer, calls = Recognizer(sys.argv[1]), itertools.count()
    touching = {"truncate", "flush", "fsync", "rename", "replace", "rmdir"}

    def pause(frame, event, call):
        counts = event == "c_call" and call.__name__ in touching
        if counts and str(next(calls)) == os.environ.get("PAUSE_AT"):
            os.kill(os.getpid(), signal.SIGSTOP)

    for line in sys.stdin:
        verb, name = line.split()
        sys.setprofile(pause)
        if verb == "teach":
            recognizer.teach(name, np.zeros((2, 2), np.uint8))
        else:
            recognizer.forget(name)
        sys.setprofile(None)
        print(verb, name, flush=True)
