"""One seed gives the same results with any number of jobs, with -k, and on a cluster."""

import json
import socket
import subprocess
import sys

import psutil
import pytest

from theorycheck.claims.loading import load_paper
from theorycheck.errors import InputError
from theorycheck.runs import cluster, visits
from theorycheck.runs.files import read_results
from theorycheck.runs.studies import run_study

CLAIMS = """
    from . import Path, Plan, mark, one_curve, paper, tc, wait_while

    CONSTANT = 2
    SCALE = float(Path(__file__).with_name("scale.txt").read_text())

    @paper.claim("Lemma 1")
    @tc.forall(n=tc.Size(2, 4), p=tc.Simplex("n"), q=tc.Simplex("n"))
    def pinsker(p, q):
        return tc.ge(tc.kl(p, q), CONSTANT * tc.tv(p, q) ** 2)

    @paper.claim("Lemma 2", expect="refuted")
    @tc.forall(n=tc.Size(2, 4), p=tc.Simplex("n"), q=tc.Simplex("n"))
    def too_strong(p, q):
        return tc.ge(tc.kl(p, q), (CONSTANT + 1) * tc.tv(p, q) ** 2)

    def task(rng):
        mark("task")
        wait_while("hold")
        return SCALE * rng.random()

    @paper.study("Theorem 1")
    def draws(effort):
        return Plan([task] * 6, one_curve)
"""


NEEDY = """
    IS_FAR = not Path("mov" + "ed").exists()

    @paper.claim("Lemma 1")
    def late_helper_and_large_file():
        from helper import LIMIT
        mark("far" if IS_FAR else "near")
        return tc.le(int(Path("data/large.txt").read_text()), LIMIT)

    @paper.claim("Lemma 3")
    @tc.forall(x=tc.Real(0, 1))
    def with_a_default(x):
        file = Path(__file__).with_name(f"n{1}.txt")
        return tc.le(x, int(file.read_text()) if file.exists() else 0)

    @paper.claim("Lemma 2")
    def unnamed_file():
        return tc.le(int(Path(__file__).with_name(f"n{1}.txt").read_text()), 1)
"""


def write_package(desk):
    desk.write("", name="notes/__init__.py")
    desk.write(CLAIMS, name="notes/claims.py", preamble="")
    (desk.folder / "notes/scale.txt").write_text("2")


def test_jobs_and_selection_do_not_change_the_results(desk, monkeypatch):
    write_package(desk)
    for jobs in (1, 2):
        assert desk.check("--out", jobs, paper="notes", effort="standard", jobs=jobs)[0] == 0
    assert desk.file(out="1").read_bytes() == desk.file(out="2").read_bytes()

    desk.check("--only", "too_strong", paper="notes", effort="standard")
    assert desk.claims() == {"too_strong": desk.claims(out="1")["too_strong"]}

    monkeypatch.setenv("SIGNALS", str(desk.signals))
    study = load_paper(desk.folder / "notes").studies[0]
    [stored] = read_results(desk.file(out="1")).studies
    assert run_study(study, "standard", seed=0) == stored
    assert run_study(study, "standard", seed=1).series[0].mean != stored.series[0].mean


def test_a_cluster_without_the_papers_files_survives_a_killed_worker(desk, tmp_path_factory):
    pytest.importorskip("distributed")
    write_package(desk)
    desk.check("--out", "local", paper="notes")
    (desk.signals / "task").unlink()
    (desk.signals / "hold").touch()

    elsewhere = tmp_path_factory.mktemp("cluster")
    contact = elsewhere / "scheduler.json"
    quiet = {"cwd": elsewhere, "stdout": subprocess.DEVNULL}
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    scheduler = desk.launch(
        "dask", "scheduler", *local, "--port", 0, "--scheduler-file", contact, **quiet
    )
    desk.wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
    address = json.loads(contact.read_text())["address"]

    # The run begins before there is any worker, and the paper is gone by the time there is one.
    run = desk.start("--scheduler", address, paper="notes")
    assert "3 to check" in run.stdout.readline()
    assert "no workers" in run.stdout.readline()
    (desk.folder / "notes").rename(desk.folder / "moved")
    options = [*local, "--nthreads", 1, "--no-nanny", "--local-directory", elsewhere]
    workers = [desk.launch("dask", "worker", address, *options, **quiet) for _ in range(2)]

    desk.wait_until(lambda: len(set(desk.marks("task"))) == 2)
    above = {parent.pid for pid in desk.marks("task") for parent in psutil.Process(pid).parents()}
    assert above >= {worker.pid for worker in workers}
    workers[0].kill()
    (desk.signals / "hold").unlink()

    assert desk.finish(run)[0] == 0
    assert desk.file().read_bytes() == desk.file(out="local").read_bytes()
    remaining = {scheduler.pid, workers[1].pid}
    desk.wait_until(lambda: {process.pid for process in desk.processes()} <= remaining, seconds=10)

    # Helpers and data go along however they are read, and what else is missing is done here.
    desk.write(NEEDY, name="needy/paper.py")
    desk.write("LIMIT = 1", name="needy/helper.py", preamble="")
    desk.write("1" + " " * 21_000_000, name="data/large.txt", preamble="")
    desk.write("1", name="needy/n1.txt", preamble="")
    status, output = desk.check("--scheduler", address, paper="needy/paper.py")
    assert status == 0 and "with_a_default fails or differs on the cluster" in output
    assert len(desk.marks("near")) == 1 < len(desk.marks("far"))

    # Losing the scheduler ends a run with a message.
    (desk.signals / "task").unlink()
    (desk.signals / "hold").touch()
    run = desk.start("--scheduler", address, "-k", "draws", paper="moved")
    desk.wait_until(lambda: desk.marks("task"))
    scheduler.kill()
    status, output = desk.finish(run)
    assert status == 2
    assert "lost the dask scheduler" in output


@pytest.mark.parametrize("port", ["closed", "silent"])
def test_an_unreachable_scheduler_is_bad_input(desk, port):
    pytest.importorskip("distributed")
    write_package(desk)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if port == "silent":
            ours.listen()
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        status, output = desk.check("--scheduler", address, paper="notes")
    assert status == 2
    assert f"cannot reach a dask scheduler at {address}" in output


@pytest.mark.parametrize("address", ["foo://127.0.0.1:1", "tcp://127.0.0.1:port", "127.0.0.1"])
def test_a_malformed_address_is_bad_input(address):
    pytest.importorskip("distributed")
    with pytest.raises(InputError, match="expected an address such as"):
        cluster.connect(address)


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"pip install '\.\[cluster\]'"):
        cluster.connect("tcp://127.0.0.1:1")


def test_a_dask_worker_with_other_versions_is_refused():
    with pytest.raises(InputError, match=r"has numpy .* but this machine has 0\.1"):
        visits.begin_run("run", {"numpy": "0.1"}, luggage=None, dask_worker=None)


def test_a_scheduler_of_another_version_is_refused_by_name(monkeypatch):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with distributed.LocalCluster(n_workers=0, protocol="tcp://", **local) as running:
        answer = {"packages": {"distributed": "2020.1.0"}}
        monkeypatch.setitem(running.scheduler.handlers, "versions", lambda: answer)
        with pytest.raises(InputError, match=r"has dask's distributed 2020\.1\.0"):
            cluster.connect(running.scheduler_address)
