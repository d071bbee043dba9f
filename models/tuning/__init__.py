"""Tuning a body to a note or a chord, and what a maker needs in order to cut it."""

__all__: list[str] = []
