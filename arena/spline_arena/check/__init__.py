"""Tests an engine against the protocol and the rules."""
