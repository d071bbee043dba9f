"""The concert grand in 3D."""

__all__: list[str] = []
