"""A folder in which tests write papers and run the real command on them."""

import json
import os
import subprocess
import sys
import textwrap
import time
import uuid
from contextlib import suppress

import psutil
import pytest

PREAMBLE = '''
import os, sys, time
from pathlib import Path

import numpy as np

import theorycheck as tc
from theorycheck.results import Finding, Series
from theorycheck.studies.plan import Plan

paper = tc.Paper("A test paper")
SIGNALS = Path(os.environ["SIGNALS"])


def mark(name):
    """Leave a line for the test to count."""
    with open(SIGNALS / name, "a") as log:
        log.write(f"{os.getpid()}\\n")


def wait_while(name):
    while (SIGNALS / name).exists():
        time.sleep(0.02)


def one_curve(values, rng):
    curve = Series(name="s", x=list(range(len(values))), mean=values, low=values, high=values)
    return Finding(
        outcome="consistent", reason=str(rng.random()), x_label="x", y_label="y", series=[curve]
    )
'''


class Desk:
    def __init__(self, folder):
        self.folder = folder
        self.signals = folder / ".signals"
        self.signals.mkdir()
        self.started = []
        # Every process started from here inherits the tag, however it is orphaned later.
        self.tag = uuid.uuid4().hex
        self.environment = os.environ | {"SIGNALS": str(self.signals), "DESK": self.tag}

    def write(self, body, name="notes.py", preamble=PREAMBLE):
        file = self.folder / name
        file.parent.mkdir(exist_ok=True)
        file.write_text(preamble + "\n" + textwrap.dedent(body))

    def start(self, *options, paper="notes.py", effort="quick", jobs=1, **popen):
        command = ["check", paper, "--no-report", "--effort", effort, "--jobs", jobs, *options]
        return self.launch("theorycheck", *command, stdout=subprocess.PIPE, **popen)

    def launch(self, module, *arguments, **popen):
        defaults = {"cwd": self.folder, "env": self.environment, "stderr": subprocess.STDOUT}
        command = [sys.executable, "-m", module, *map(str, arguments)]
        process = subprocess.Popen(command, text=True, **(defaults | popen))
        self.started.append(process)
        return process

    def check(self, *options, **settings):
        return self.finish(self.start(*options, **settings))

    def finish(self, process):
        """The exit status and the output."""
        output, _ = process.communicate(timeout=300)
        assert "Traceback" not in output, output
        return process.returncode, output

    def file(self, out="reports", paper="notes"):
        return self.folder / out / paper / "results.json"

    def results(self, **where):
        return json.loads(self.file(**where).read_text())

    def claims(self, **where):
        return {claim["name"]: claim for claim in self.results(**where)["claims"]}

    def verdicts(self, **where):
        return {name: claim["verdict"] for name, claim in self.claims(**where).items()}

    def marks(self, name):
        """The process that made each call of `mark(name)`."""
        log = self.signals / name
        return [int(line) for line in log.read_text().split()] if log.exists() else []

    def processes(self):
        """Those started from this desk that are still alive."""
        alive = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("DESK") == self.tag:
                    alive.append(process)
        return alive

    def wait_until(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.02)

    def clear(self):
        for process in self.processes():
            with suppress(psutil.Error):
                process.kill()
        for process in self.started:
            with process:
                process.kill()


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path)
    yield desk
    desk.clear()
