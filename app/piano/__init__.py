"""The Piano room."""

__all__: list[str] = []
