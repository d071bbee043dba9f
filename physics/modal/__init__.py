"""Bodies of any outline, described by their modes."""

__all__: list[str] = []
