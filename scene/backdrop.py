"""Keeping the picture of what stands still, so that a frame draws only what moves.

On software OpenGL, copying colour and depth back costs far less than shading them again.
"""

from typing import Any

from vtkmodules.vtkRenderingCore import vtkRenderer
from vtkmodules.vtkRenderingOpenGL2 import vtkOpenGLFramebufferObject

_COLOUR_AND_DEPTH, _NEAREST, _SCISSOR_TEST = 0x4100, 0x2600, 0x0C11  # OpenGL's names


class Backdrop:
    """`moving` is a new renderer that draws over `still`, with its camera and its depths."""

    def __init__(self, still: vtkRenderer) -> None:
        self.still, self.moving = still, vtkRenderer()

        self.reused = 0
        """Frames for which the kept picture served."""
        self._window: Any = still.GetRenderWindow()
        self._window.SetNumberOfLayers(max(self._window.GetNumberOfLayers(), 3))
        self.moving.SetLayer(1)
        self.moving.PreserveDepthBufferOn()
        self.moving.InteractiveOff()
        self._window.AddRenderer(self.moving)
        self._store: Any = None
        self._seen: object = None  # the view of the last frame
        self._kept: object = None  # the view of the kept picture
        self._keep = False
        self._window.AddObserver("StartEvent", self._decide, -1.0)  # after the camera is aimed
        self.moving.AddObserver("StartEvent", self._exchange)

    def invalidate(self) -> None:
        """Something in `still` has changed."""
        self._kept = self._seen = None

    def _decide(self, *_: object) -> None:
        camera = self.still.GetActiveCamera()
        self.moving.SetActiveCamera(camera)
        frame = self._window.GetRenderFramebuffer()
        view = (camera.GetPosition(), camera.GetFocalPoint(), camera.GetViewUp())
        view += (self._window.GetSize(), self._window.GetContextCreationTime(), frame.GetFBOIndex())
        usable = not self._window.GetMultiSamples()
        self.still.SetDraw(not usable or view != self._kept)
        self._keep = usable and view == self._seen  # while the camera moves, keeping is in vain
        self._seen = view

    def _exchange(self, *_: object) -> None:
        frame = self._window.GetRenderFramebuffer()
        if not self.still.GetDraw():
            self._copy(self._store, frame)
            self.reused += 1
        elif self._keep:
            self._allocate()
            self._copy(frame, self._store)
            self._kept = self._seen

    def _allocate(self) -> None:
        state = self._window.GetState()
        state.PushFramebufferBindings()
        if self._store is not None:
            self._store.ReleaseGraphicsResources(self._window)
        self._store = vtkOpenGLFramebufferObject()
        self._store.SetContext(self._window)
        unsigned_char, stencil = 3, bool(self._window.GetStencilCapable())
        self._store.PopulateFramebuffer(
            *self._window.GetSize(), True, 1, unsigned_char, True, 32, 0, stencil
        )
        state.PopFramebufferBindings()

    def _copy(self, source: Any, target: Any) -> None:
        state, area = self._window.GetState(), (0, 0, *self._window.GetSize())
        state.PushFramebufferBindings()
        source.Bind(source.GetReadMode())
        source.ActivateReadBuffer(0)
        target.Bind(target.GetDrawMode())
        target.ActivateDrawBuffer(0)
        state.vtkglDisable(_SCISSOR_TEST)
        state.vtkglBlitFramebuffer(*area, *area, _COLOUR_AND_DEPTH, _NEAREST)
        state.PopFramebufferBindings()
