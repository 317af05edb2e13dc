"""Ready tournaments and opening books."""
