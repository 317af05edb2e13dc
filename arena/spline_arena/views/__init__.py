"""Stored runs, shown in the terminal or written for other programs."""
