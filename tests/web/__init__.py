"""A package, so that the one browser closes after these tests."""
