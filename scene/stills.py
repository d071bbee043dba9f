"""Pictures made with no window."""

import sys
from collections.abc import Callable

import pyvista as pv
from PIL import Image
from vtkmodules.vtkCommonCore import vtkObject

from antinode.physics.errors import AntinodeError
from antinode.scene.camera import Pose

View = Callable[[pv.Plotter], Pose]
"""Fills a plotter, at best quality, and says from where to look."""

_OVERSAMPLED_UP_TO = 2560  # pixels along a side; larger pictures are drawn at their own size
_DPI = 72  # VTK's own, at which a font size is in pixels


def offscreen_plotter(width: int, height: int) -> pv.Plotter:
    """A plotter on the display if there is one, and else on EGL or OSMesa."""
    # VTK warns of each back end that it tries in vain.
    warned = vtkObject.GetGlobalWarningDisplay()
    vtkObject.GlobalWarningDisplayOff()
    try:
        plotter = pv.Plotter(off_screen=True, window_size=[width, height])
        window = plotter.render_window
        if window is None or not window.SupportsOpenGL():
            remedy = "Update the graphics driver."
            if sys.platform == "linux":
                remedy = "On Debian or Ubuntu: sudo apt install libegl1 libgl1-mesa-dri"
            raise AntinodeError(f"Cannot draw: OpenGL 3.2 was not found. {remedy}")
    finally:
        vtkObject.SetGlobalWarningDisplay(warned)
    return plotter


def photograph(view: View, width: int, height: int) -> Image.Image:
    """Draw a view at twice the size and shrink it, which smooths highlights as well as edges."""
    factor = 2 if max(width, height) <= _OVERSAMPLED_UP_TO else 1
    plotter = offscreen_plotter(width * factor, height * factor)
    try:
        window = plotter.renderer.GetRenderWindow()
        window.SetDPI(round(_DPI * factor * max(min(width / 1280, height / 720), 0.5)))
        view(plotter).apply(plotter.renderer, width / height)
        window.Render()
        pixels = pv.plotting.utilities.image_from_window(window, ignore_alpha=True)
    finally:
        plotter.close()
    return Image.fromarray(pixels).resize((width, height), Image.Resampling.LANCZOS)
