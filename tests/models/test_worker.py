"""The solver's process."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from antinode.models.body.parameters import BodyParameters
from antinode.models.body.solved import solve_each
from antinode.models.body.worker import Worker
from antinode.models.shapes.built_in import BUILT_IN


def ask(worker, shape, count):
    worker.run(solve_each, {0: BUILT_IN[shape]()}, {0}, BodyParameters(), count, False)


def results(worker):
    """As they come."""
    deadline = time.monotonic() + 300
    while worker.busy:
        assert time.monotonic() < deadline
        yield from worker.poll()
        time.sleep(0.01)


def test_the_first_modes_come_first_a_stale_job_is_dropped_and_a_lost_process_is_replaced():
    with closing(Worker()) as worker:
        ask(worker, "star", 256)
        assert len(next(results(worker)).value[1].modes) == 16
        os.kill(worker.pid, signal.SIGKILL)
        assert "stopped unexpectedly" in list(results(worker))[-1].error

        ask(worker, "star", 256)
        ask(worker, "square", 20)
        first, whole = (result.value[1].modes for result in results(worker))
        assert (len(first), len(whole)) == (16, 20)
        assert whole.eigenvalues[0] == pytest.approx(2 * np.pi**2)

        ask(worker, "star", 256)
    with pytest.raises(ProcessLookupError):
        os.kill(worker.pid, 0)


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_solver_ends_in_mid_solve_when_its_window_is_killed():
    script = (
        "import time\n"
        "from antinode.models.body.ensemble import Worker, solve_each\n"
        "from antinode.models.body.parameters import BodyParameters\n"
        "from antinode.models.shapes.built_in import BUILT_IN\n"
        "worker = Worker()\n"
        "stars = dict.fromkeys(range(500), BUILT_IN['star']())\n"
        "worker.run(solve_each, stars, {0}, BodyParameters(), 256, False)\n"
        "while not worker.poll(): time.sleep(0.01)\n"
        "print(worker.pid, flush=True)\n"
        "time.sleep(300)"
    )
    with subprocess.Popen([sys.executable, "-P", "-c", script], stdout=subprocess.PIPE) as window:
        solver = int(window.stdout.readline())
        assert running(solver)
        window.kill()
    deadline = time.monotonic() + 60
    while running(solver) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not running(solver)
