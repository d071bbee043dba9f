"""Drums and plates: what they are made of, and their modes."""

__all__: list[str] = []
