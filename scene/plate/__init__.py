"""A plate on its stand, and the driver, sand, balloon and listener of any body."""

__all__: list[str] = []
