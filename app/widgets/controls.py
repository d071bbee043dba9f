"""Labels, buttons, rows and folding sections in the house style."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLabel,
    QMessageBox,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from antinode.app.shortcuts import SHORTCUTS


def label(text: str = "", tone: str = "", wrap: bool = False) -> QLabel:
    """Plain text, whatever it holds. The tone is "", "muted", "good" or "warning"."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("tone", tone)
    return widget


class _Line(QLabel):
    def paintEvent(self, event: QPaintEvent) -> None:
        area, painter = self.contentsRect(), QPainter(self)
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        painter.drawText(area, self.alignment(), text)


def line(text: str = "", tone: str = "") -> QLabel:
    """A label that takes what width is left, and ends in an ellipsis if that is too little."""
    widget = _Line(text, textFormat=Qt.TextFormat.PlainText)
    widget.setProperty("tone", tone)
    policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    policy.setHorizontalStretch(1)
    widget.setSizePolicy(policy)
    return widget


def set_tone(widget: QLabel, tone: str) -> None:
    if widget.property("tone") != tone:
        widget.setProperty("tone", tone)
        widget.style().polish(widget)


def button(text: str, tip: str, clicked: Callable[[], object], shortcut: str = "") -> QToolButton:
    """`shortcut` names a row of SHORTCUTS."""
    widget = QToolButton()
    widget.setText(text)
    widget.setToolTip(f"{tip} ({SHORTCUTS[shortcut]})" if shortcut else tip)
    if shortcut:  # a button's own shortcut clicks late, and takes two quick presses for one
        QShortcut(QKeySequence(SHORTCUTS[shortcut]), widget, widget.click)
    widget.clicked.connect(lambda: clicked())
    return widget


def toggle(
    text: str, tip: str, toggled: Callable[[bool], object], shortcut: str = ""
) -> QToolButton:
    widget = button(text, tip, lambda: None, shortcut)
    widget.setCheckable(True)
    widget.toggled.connect(toggled)
    return widget


def slider(low: int, high: int, value: int, tip: str, moved: Callable[[int], object]) -> QSlider:
    widget = QSlider(Qt.Orientation.Horizontal, minimum=low, maximum=high, value=value)
    widget.setToolTip(tip)
    widget.valueChanged.connect(moved)
    return widget


def row(*parts: QWidget | None, margin: int = 0, spacing: int = 6) -> QWidget:
    """Widgets side by side; None is a gap that stretches."""
    widget = QWidget()
    layout = QHBoxLayout(widget)
    layout.setContentsMargins(2 * margin, margin, 2 * margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        layout.addStretch() if part is None else layout.addWidget(part)
    return widget


def column(*parts: QWidget | None, margin: int = 0, spacing: int = 4) -> QWidget:
    """Widgets one above another; None is a gap that stretches."""
    widget = QWidget()
    layout = QVBoxLayout(widget)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        layout.addStretch() if part is None else layout.addWidget(part)
    return widget


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def section(title: str, content: QWidget, opened: bool = False) -> QWidget:
    """A heading that folds its content away."""

    def fold(shown: bool) -> None:
        heading.setText(f"{'▾' if shown else '▸'}  {title}")
        content.setVisible(shown)

    heading = toggle(title, "", fold)
    heading.setProperty("heading", True)
    whole = column(heading, content, spacing=0)
    heading.setChecked(opened)
    fold(opened)
    return whole


def shift_held() -> bool:
    """During the event being handled."""
    return bool(QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier)


def complain(parent: QWidget, error: Exception) -> None:
    """Show an error's message as plain text, without stopping the window."""
    box = QMessageBox(QMessageBox.Icon.Warning, "Antinode", str(error), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
