"""The piano and the body as notebooks and scripts see them, through `antinode.models`."""

__all__: list[str] = []
