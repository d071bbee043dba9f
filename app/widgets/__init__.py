"""Controls that the rooms share."""

__all__: list[str] = []
