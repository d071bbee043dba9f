"""The laboratory's plots: four of one note, and two of the whole keyboard."""

import numpy as np
from PySide6.QtWidgets import QGridLayout, QTabWidget, QWidget

from antinode.app.widgets.plot import Plot
from antinode.models.notes import key_name
from antinode.models.piano.study import Study
from antinode.models.piano.timeline import Timeline
from antinode.physics.piano.replay import Trace
from antinode.physics.piano.scale import ALL_KEYS
from antinode.scene import theme

_KEYS = np.array(ALL_KEYS)
_PERIODS = 3  # of the first partial, across the bridge's plot
_AFTER_CONTACT = 1.25  # contact times across the felt's
_SPECTRUM_DEPTH = 90  # dB
_PINNED = "pinned"


def _page(*rows: tuple[Plot, ...]) -> QWidget:
    page = QWidget()
    grid = QGridLayout(page)
    grid.setContentsMargins(0, 4, 0, 0)
    for y, plots in enumerate(rows):
        for x, plot in enumerate(plots):
            grid.addWidget(plot, y, x)
            grid.setColumnStretch(x, 1)
    return page


class NotePlots(QTabWidget):
    def __init__(self) -> None:
        super().__init__(documentMode=True)
        self.tabBar().setDrawBase(False)
        self.felt = Plot("Felt force", "Time (ms)", "Force (N)")
        self.bridge = Plot("Bridge force", "Time (ms)", "Force (N)")
        self.partials = Plot("Partials", "Partial number", "Sharp (cents)", legend=True)
        self.partials.item.legend.setOffset((4, 2))
        self.spectrum = Plot("Spectrum", "Frequency (kHz)", "Level (dB re 1 N)")
        self.inharmonicity = Plot("Inharmonicity", "Key (MIDI number)", "B (log scale)")
        self.inharmonicity.item.setLogMode(y=True)
        title = "Off equal (cents)"
        self.railsback = Plot("Railsback curve", "Key (MIDI number)", title)
        self.bridge.item.setClipToView(True)
        self.addTab(_page((self.felt, self.bridge), (self.partials, self.spectrum)), "This note")
        self.addTab(_page((self.inharmonicity,), (self.railsback,)), "All 88 keys")
        self._trace: Trace | None = None
        self._page_length, self._page = 1.0, 0  # ms, and which of them the bridge's plot shows
        self._pinned_contact = 0.0

    def show_study(self, study: Study) -> None:
        self._draw_study(study, "", theme.ACCENT)
        self.partials.draw("formula", study.numbers, study.formula, theme.TEXT)
        self.partials.draw("harmonics", study.numbers, 0 * study.numbers, theme.FLOOR)
        self.spectrum.item.setYRange(study.levels.max() - _SPECTRUM_DEPTH, study.levels.max())
        self.partials.caption.setText(f"f₁ {study.pitch:.1f} Hz")
        self.spectrum.caption.setText("at the bridge")
        key, name = study.trace.key, key_name(study.trace.key)
        self.inharmonicity.caption.setText(f"{name}: B = {study.inharmonicity:.2e}")
        self.railsback.caption.setText(f"{name}: {study.tuning[key - _KEYS[0]]:+.1f} cents")
        self.inharmonicity.show_cursor(key)
        self.railsback.show_cursor(key)
        self._page_length, self._trace = 1000 * _PERIODS / study.pitch, None

    def show_forces(self, trace: Trace, timeline: Timeline | None) -> None:
        """With a cursor at the timeline's moment; the bridge's plot turns its pages to follow."""
        now = 1000 * timeline.time if timeline else None
        page = int(max(now or 0, 0) // self._page_length)
        if trace is not self._trace or page != self._page:
            self.bridge.item.setXRange(*self._page_length * np.array([page, page + 1]), padding=0)
        if trace is not self._trace:
            self._draw_forces(trace, "", theme.ACCENT)
            self.felt.caption.setText(f"contact {1000 * trace.contact:.2f} ms")
            self.bridge.caption.setText(f"{key_name(trace.key)}, {trace.speed:.1f} m/s")
        self._trace, self._page = trace, page
        after = now is not None and now >= 0
        touching = timeline is not None and timeline.time < _AFTER_CONTACT * trace.contact
        self.felt.show_cursor(now if after and touching else None)
        self.bridge.show_cursor(now if after else None)

    def pin(self, study: Study | None) -> None:
        """Keep this note's curves, in another colour, under those of the notes that follow."""
        if study:
            self._draw_study(study, _PINNED, theme.SERIES[1])
            self._draw_forces(study.trace, _PINNED, theme.SERIES[1])
            return
        for plot in self.findChildren(Plot):
            plot.erase(_PINNED)

    def _draw_forces(self, trace: Trace, name: str, colour: str) -> None:
        times, forces = 1000 * trace.times, trace.readings
        felt = times <= 1000 * _AFTER_CONTACT * trace.contact
        self.felt.draw(name or "felt", times[felt], forces["felt"][felt], colour)
        self.bridge.draw(name or "bridge", times, forces["bridge"], colour)

    def _draw_study(self, study: Study, name: str, colour: str) -> None:
        self.partials.draw(name or "measured", study.numbers, study.measured, colour, dots=True)
        self.spectrum.draw(name or "spectrum", study.hertz / 1000, study.levels, colour)
        stiff = study.scale.inharmonicity > 0
        b = study.scale.inharmonicity[stiff]
        self.inharmonicity.draw(name or "B", _KEYS[stiff], b, colour, dots=True)
        self.railsback.draw(name or "tuning", _KEYS, study.tuning, colour, dots=True)
