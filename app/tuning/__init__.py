"""The tuner's and the mode sweep's views, for any body's room."""

__all__: list[str] = []
