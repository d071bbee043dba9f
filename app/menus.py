"""The window's menu bar."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QFormLayout, QMenu

from antinode.app.shortcuts import PLAYING, SHORTCUTS
from antinode.app.widgets.controls import label
from antinode.physics.errors import AntinodeError

if TYPE_CHECKING:
    from antinode.app.window import Window

_LATENCIES = (0.005, 0.01, 0.04, 0.08, 0.16)  # s, offered beside the default


def _add(
    menu: QMenu, text: str, chosen: Callable[[], object], ticked: bool | None = None
) -> QAction:
    action = menu.addAction(text.replace("&", "&&"))
    action.setShortcut(SHORTCUTS.get(text.rstrip("…"), ""))
    action.setCheckable(ticked is not None)
    action.setChecked(bool(ticked))
    action.triggered.connect(lambda: chosen())
    return action


def add_menus(window: "Window") -> QAction:
    """Returns the switch for note names."""
    bar = window.menuBar()
    files = bar.addMenu("&File")
    _add(files, "Open…", window.ask_for_file)
    _add(files, "Play the demo", lambda: window.enter("piano", lambda room: room.play_demo()))
    files.addSeparator()
    _add(files, "Quit", window.close)
    sound = bar.addMenu("&Sound")
    for title, fill in (("Output", _fill_outputs), ("Latency", _fill_latencies)):
        menu = sound.addMenu(title)
        menu.setObjectName(title)
        menu.aboutToShow.connect(partial(fill, menu, window))
    names = _add(bar.addMenu("&View"), "Note names", lambda: None, ticked=False)
    _add(bar.addMenu("&Help"), "Keys and mouse", lambda: _show_shortcuts(window))
    return names


def _fill_outputs(menu: QMenu, window: "Window") -> None:
    from antinode.physics.engine.sound_card import outputs

    def choose(name: str) -> None:
        if window.output:
            window.output.choose(name)
            window.reopen_output()

    menu.clear()
    current = window.output.output if window.output else None
    try:
        for output in outputs():
            _add(menu, output.name, partial(choose, output.name), ticked=output == current)
    except AntinodeError as error:
        menu.addAction(str(error)).setEnabled(False)
    if menu.isEmpty():
        menu.addAction("No sound card was found").setEnabled(False)


def _fill_latencies(menu: QMenu, window: "Window") -> None:
    from antinode.physics.engine.sound_card import DEFAULT_LATENCY

    def choose(seconds: float) -> None:
        if window.output:
            window.output.latency = seconds
            window.reopen_output()

    menu.clear()
    current = window.output.latency if window.output else DEFAULT_LATENCY
    for seconds in sorted({*_LATENCIES, DEFAULT_LATENCY, current}):
        _add(menu, f"{seconds * 1000:g} ms", partial(choose, seconds), ticked=seconds == current)


def _show_shortcuts(window: "Window") -> None:
    dialog = QDialog(window)
    dialog.setWindowTitle("Keys and mouse")
    form = QFormLayout(dialog)
    form.setHorizontalSpacing(24)
    for what, how in (PLAYING | SHORTCUTS).items():
        form.addRow(label(what, "muted"), label(how))
    dialog.show()
