"""The Plate room, and the sand and radiation panels that it shares with the Drum room."""

__all__: list[str] = []
