"""A league: a run whose field changes, and whose folder holds a frozen copy of each entry."""
