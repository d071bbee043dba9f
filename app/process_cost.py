"""What the whole program costs, measured in fresh processes: starting, and memory."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from antinode.app.commands.console import warn
from antinode.app.system_libraries import require_desktop
from antinode.models.measures import Timing
from antinode.physics.errors import AntinodeError

_REPEATS = 3
_MOST_MEMORY = 600.0  # MB
_IMPORTS = "import numba, numpy, pyvista, pyvistaqt, scipy.optimize, sounddevice, trimesh"
_LEAVE = "import os; os._exit(0)"  # shutting down is no part of starting
_UNTIL_PLAYABLE = """
import os
from antinode.app.launch import launch
launch("piano", lambda room: (room.advance(0), room.view.repaint(), os._exit(0)))
"""
_RENDER = """
import sys
from pathlib import Path
from antinode.app.cli import main
main(["render", *sys.argv[1:]])
print(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
"""


def _python(code: str, *arguments: object) -> str:
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def _seconds(code: str) -> float:
    began = perf_counter()
    _python(code)
    return perf_counter() - began


def start_up() -> Iterator[Timing]:
    try:
        require_desktop()
    except AntinodeError as error:
        warn(f"Starting was not timed, since that takes a window (xvfb-run gives one). {error}")
        return
    codes = _UNTIL_PLAYABLE, f"{_IMPORTS}; {_LEAVE}"
    playable, bare = map(min, zip(*(map(_seconds, codes) for _ in range(_REPEATS)), strict=True))
    yield Timing("Start to a playable piano", playable, "bare imports", bare, "s", 3)


def memory() -> Iterator[Timing]:
    if sys.platform != "linux":
        warn("Memory is measured on Linux only.")
        return
    with TemporaryDirectory() as folder:
        out = Path(folder, "demo.wav")
        _, short, long = (  # the first may have to compile
            int(_python(_RENDER, "demo", "-o", out, "--seconds", seconds).split()[-1]) / 1024
            for seconds in (1, 12, 120)
        )
    yield Timing("Peak memory of render", long, "the limit", _MOST_MEMORY, "MB", 1)
    yield Timing("The same, for 120 s", long, "for 12 s", short, "MB", 1.05)
