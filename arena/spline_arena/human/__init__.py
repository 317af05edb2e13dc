"""A person against an engine, in the terminal."""
