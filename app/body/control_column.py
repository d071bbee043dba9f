"""The editor, with folding sections of controls under it."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from antinode.app.widgets.controls import section


class ControlColumn(QScrollArea):
    """Scrolls to a section that has just been opened, if that does not fit."""

    def __init__(self, top: QWidget, bottom: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._content = QWidget()
        self._layout = QVBoxLayout(self._content)
        self._layout.setContentsMargins(8, 6, 6, 4)
        self._layout.setSpacing(2)
        self._layout.addWidget(top, 1)
        self._layout.addWidget(bottom)
        self._closing = 1  # widgets that stay at the bottom
        self._opened: QWidget | None = None
        self.setWidget(self._content)
        self.verticalScrollBar().rangeChanged.connect(self._reveal)

    def add_section(
        self, title: str, content: QWidget, opened: bool = False, last: bool = False
    ) -> None:
        """Those added as `last` stay below all others."""
        place = self._layout.count() - (1 if last else self._closing)
        self._layout.insertWidget(place, section(title, content, opened))
        self._closing += last
        content.installEventFilter(self)
        widest = max(self._content.minimumSizeHint().width(), content.minimumSizeHint().width())
        bar = self.verticalScrollBar().sizeHint().width()
        self.setMinimumWidth(max(self.minimumWidth(), widest + bar))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShowToParent and isinstance(watched, QWidget):
            self._opened = watched
        return super().eventFilter(watched, event)

    def _reveal(self) -> None:
        opened, self._opened = self._opened, None
        if opened and self.isVisible():
            self.ensureWidgetVisible(opened, 0, 6)
