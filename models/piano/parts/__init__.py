"""The parts of a concert grand, as meshes at their real size."""

__all__: list[str] = []
