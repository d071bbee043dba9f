"""Plates of wood, metal and glass, and any body under a driver with sand on it."""

__all__: list[str] = []
