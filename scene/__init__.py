"""Actors, cameras, lights and picking: turns a snapshot into a picture."""

__all__: list[str] = []
