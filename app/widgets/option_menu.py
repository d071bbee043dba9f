"""A button whose menu holds named switches and choices."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QToolButton

if TYPE_CHECKING:
    from antinode.models.setups import Setup


class OptionMenu(QToolButton):
    changed = Signal(str, object)
    """An option's name and its new value."""

    def __init__(self, text: str, tip: str) -> None:
        super().__init__(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setText(f"{text} ▾")
        self.setToolTip(tip)
        self.setMenu(QMenu(self))
        self.values: dict[str, Any] = {}
        self._defaults: dict[str, Any] = {}
        self._switches: dict[str, QAction] = {}
        self._choices: dict[str, dict[Any, QAction]] = {}

    def add_switch(self, name: str, title: str, on: bool) -> None:
        action = self._switches[name] = self.menu().addAction(title)
        action.setCheckable(True)
        action.setChecked(on)
        action.triggered.connect(lambda: self.choose(name, action.isChecked()))
        self.values[name] = self._defaults[name] = on

    def add_choice(self, name: str, title: str, titles: Mapping[Any, str], first: Any) -> None:
        menu, group = self.menu().addMenu(title), QActionGroup(self)
        self._choices[name] = {value: menu.addAction(text) for value, text in titles.items()}
        for value, action in self._choices[name].items():
            group.addAction(action)
            action.setCheckable(True)
            action.setChecked(value == first)
            action.triggered.connect(partial(self._chosen, name, value))
        self.values[name] = self._defaults[name] = first

    def choose(self, name: str, value: Any) -> None:
        if name in self._switches:
            self._switches[name].setChecked(value)
        else:
            self._choices[name][value].setChecked(True)
        if value != self.values[name]:
            self.values[name] = value
            self.changed.emit(name, value)

    def read(self, setup: "Setup") -> dict[str, Any]:
        """The values that a setup gives these options."""
        return {
            name: setup.option(name, default, self._choices.get(name, ()))
            for name, default in self._defaults.items()
        }

    def _chosen(self, name: str, value: Any, _checked: bool = True) -> None:
        self.choose(name, value)
