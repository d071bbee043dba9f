"""A playable drum of any outline: its sound and its parts."""

__all__: list[str] = []
