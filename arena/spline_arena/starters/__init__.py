"""Starter engines: one source file for each language, and the config and README that go with it."""
