"""An engine's files, build and process, and the one client that talks to it."""
