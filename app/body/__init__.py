"""Rooms for vibrating bodies, with their outline editor and panels."""

__all__: list[str] = []
