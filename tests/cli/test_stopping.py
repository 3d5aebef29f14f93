"""A run that stops early keeps its work, and one bad line stops nothing."""

import contextlib
import csv
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

LINES = "".join(f"Tom sold {number} cars to a farmer.\n" for number in range(200_000))


@pytest.fixture
def started(tmp_path):
    """Starts a long run in a process group of its own, and gives it once it has written rows."""
    runs = []

    def start(jobs):
        (tmp_path / "text").write_text(LINES)
        command = [sys.executable, "-m", "fairseq_drs", "parse", "text", "--format", "events"]
        command += ["-o", "out", "--jobs", str(jobs)]
        options = {"cwd": tmp_path, "stderr": subprocess.PIPE, "text": True}
        # A shell's background job ignores Ctrl-C, and its children would inherit that.
        options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        runs.append(run := subprocess.Popen(command, start_new_session=True, **options))
        while not any(each.stat().st_size for each in tmp_path.glob("out.*.partial")):
            assert run.poll() is None, run.stderr.read()
            time.sleep(0.05)
        return run

    yield start
    for run in runs:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(run.pid, signal.SIGKILL)


def kept_rows(folder):
    (kept,) = folder.glob("out*")
    with open(kept) as file:
        rows = list(csv.DictReader(file))
    assert rows and {int(row["document"]) for row in rows} == {
        *range(1, int(rows[-1]["document"]) + 1)
    }
    return kept


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_keeps_the_work_so_far(jobs, started, tmp_path):
    run = started(jobs)
    os.killpg(run.pid, signal.SIGINT)
    message = run.communicate(timeout=60)[1]
    assert run.returncode == 130 and message.endswith(f"are in {kept_rows(tmp_path)}\n")
    assert "Traceback" not in message


def test_ctrl_c_twice_leaves_no_process(started, tmp_path):
    run = started(2)
    for _ in range(2):
        os.killpg(run.pid, signal.SIGINT)
        time.sleep(0.002)
    # The workers share this pipe, so it ends only when all of them have.
    assert "Traceback" not in run.communicate(timeout=60)[1] and kept_rows(tmp_path)


def test_a_killed_worker_keeps_the_work_so_far(started, tmp_path):
    run = started(2)
    psutil.Process(run.pid).children()[-1].kill()
    message = run.communicate(timeout=60)[1]
    assert run.returncode == 2 and "a worker stopped" in message
    assert str(kept_rows(tmp_path)) in message


def test_a_bad_line_is_reported_and_the_rest_go_on(cli, tmp_path):
    (tmp_path / "text").write_bytes(b"Tom sang.\nZo\xeb wept.\nAnn left.\n")
    status, _, message = cli("parse", tmp_path / "text", "-o", tmp_path / "out")
    assert status == 1 and "text:2: this is not UTF-8" in message
    assert (tmp_path / "out").read_text().count("%%%") == 2
