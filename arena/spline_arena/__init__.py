"""The tournament runner. Its interface is the `arena` command; it has no public Python API."""

__all__: list[str] = []
