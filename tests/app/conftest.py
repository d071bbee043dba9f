import gc

import numpy as np
import pytest

from antinode.app.style import apply_theme
from antinode.app.window import Window


class Recording:
    """Stands in for the sound output: the test moves the clock, and gets what the card would."""

    rate, silent, output, latency, load = 48000, False, None, 0.02, 0.0

    def play(self, engine):
        engine.latency = round(self.latency * self.rate)

    def status(self, engine):
        return "recording"

    def close(self):
        pass


class DrivenWindow(Window):
    def wait_for(self, qtbot, name):
        """Enter a room, and return it once it can be played."""
        self.enter(name)
        qtbot.waitUntil(lambda: self.room is not None and self._playing is not None, timeout=300000)
        self.advance()
        return self.room

    def hear(self, seconds):
        """Move the audio clock on, bring the picture up to it, and return what sounded."""
        sound = self.stack.engine.render(round(seconds * self.stack.engine.rate))
        self.advance()
        return np.asarray(sound, float)


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """Recordings and spare copies of drawings stay out of the user's folders."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("XDG_MUSIC_DIR", str(tmp_path / "music"))


@pytest.fixture
def window(qapp, qtbot):
    """The real window at 1366×768, with no room entered yet and a clock that the test drives."""
    apply_theme(qapp)
    window = DrivenWindow(Recording)

    def fail(error):
        raise error

    window.failed.connect(fail)
    window.resize(1366, 768)
    window.show()
    qtbot.waitExposed(window)
    window.activateWindow()
    yield window
    window.close()
    window.deleteLater()
    qapp.processEvents()
    gc.collect()
