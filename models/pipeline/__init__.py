"""How it works: the way from a mesh to a sound, small enough to watch."""

__all__: list[str] = []
