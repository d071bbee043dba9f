"""What things are: instruments, their parts, presets, and the files they live in."""

__all__: list[str] = []
