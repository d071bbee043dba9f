"""Events, clock, mixer, snapshots and the sound card."""

__all__: list[str] = []
