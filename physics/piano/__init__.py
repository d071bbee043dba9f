"""Strings, hammers, action and soundboard."""

__all__: list[str] = []
