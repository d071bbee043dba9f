"""Frequencies against a shape parameter, with their crossings marked."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal

from antinode.app.widgets.plot import Plot
from antinode.models.tuning.sweep import Axis, Chart
from antinode.physics.modal.tuning.crossings import Crossing
from antinode.scene import theme

_COLOURS = (*theme.SERIES, "#a58bf2", "#8fe3e0", "#f7b6b0", "#9db84f", "#c9ccd1", "#5f7fe8")
_RING = (15.0, 64.0)  # pixels across: the least and the most


def colour_of(identity: int) -> str:
    return _COLOURS[identity % len(_COLOURS)]


class SweepPlot(Plot):
    scrubbed = Signal(float)
    """The reading that the cursor has been dragged to."""
    picked = Signal(int)
    """The number of a crossing."""

    def __init__(self) -> None:
        super().__init__("Mode sweep", "Shape", "Frequency (Hz)")
        self.view.setToolTip("Drag the line, or click a ○ or a ×. The wheel zooms.")
        self.item.getAxis("left").setWidth(58)
        self._drawn = 0
        dashes = pg.mkPen(theme.MUTED, style=Qt.PenStyle.DashLine)
        words = {"position": 0.04, "color": theme.MUTED}
        self._home = pg.InfiniteLine(pen=dashes, label="as it is", labelOpts=words)
        self.scrubber = pg.InfiniteLine(movable=True, pen=pg.mkPen(theme.TEXT, width=1.5))
        self.scrubber.setHoverPen(theme.ACCENT, width=3)
        self.scrubber.sigDragged.connect(lambda line: self.scrubbed.emit(line.value()))
        self.marks, self._beads = pg.ScatterPlotItem(), pg.ScatterPlotItem(size=9, pen=theme.TEXT)
        self.marks.sigClicked.connect(self._clicked)
        for depth, item in enumerate((self._home, self.scrubber, self._beads, self.marks), 1):
            item.setZValue(depth)
            self.item.addItem(item, ignoreBounds=True)
        self._beads.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def start(self, axis: Axis) -> None:
        self._erase_from(0)
        self.marks.clear()
        self._beads.clear()
        self._axes = axis.title, self._axes[1]
        self.item.setLabel("bottom", axis.title)
        low, high, home = axis.reading(np.array([*axis.ends, 0.0]))
        self.item.setLimits(xMin=low, xMax=high)
        self.item.setXRange(low, high, padding=0)
        self.item.enableAutoRange(y=True)
        self._home.setValue(home)
        self.scrubber.setBounds((low, high))

    def _erase_from(self, count: int) -> None:
        for identity in range(count, self._drawn):
            self.erase(f"Curve {identity + 1}")
        self._drawn = count

    def show_chart(self, chart: Chart, chosen: Crossing | None) -> None:
        self._erase_from(int(chart.identities[chart.shown].max()) + 1)
        for identity in range(self._drawn):
            curve = self.draw(f"Curve {identity + 1}", [], [])
            stroke = pg.mkPen(colour_of(identity), width=2)
            curve.setData(*chart.curve(identity), pen=stroke, connect="finite")
        per_pixel = np.ptp(chart.frequencies[chart.shown]) / max(self.item.vb.height(), 1)
        spots = []
        for number, crossing in enumerate(chart.crossings):
            gap = np.ptp(chart.frequencies[crossing.sample, crossing.pair]) / per_pixel
            colour = theme.TEXT if crossing.avoided or crossing is chosen else theme.MUTED
            spots.append(
                {
                    "pos": chart.place(crossing),
                    "symbol": "o" if crossing.avoided else "x",
                    "size": float(np.clip(gap + 12, *_RING)) if crossing.avoided else 10,
                    "pen": pg.mkPen(colour, width=2 if crossing is chosen else 1),
                    "brush": (255, 255, 255, 30 * (crossing is chosen))
                    if crossing.avoided
                    else colour,
                    "data": number,
                }
            )
        self.marks.setData(spots)

    def show_sample(self, chart: Chart, sample: int, pair: list[int]) -> None:
        reading = chart.readings[sample]
        self.scrubber.setValue(reading)
        brushes = [colour_of(identity) for identity in chart.identities[sample, pair]]
        self._beads.setData([reading] * 2, chart.frequencies[sample, pair], brush=brushes)

    def _clicked(self, _item: object, spots: Any, _event: object) -> None:
        self.picked.emit(spots[-1].data())
