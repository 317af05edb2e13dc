"""A person against an engine, for any front end."""
