"""The solver run backwards: shape derivatives, following modes, the search and the sweep."""

__all__: list[str] = []
