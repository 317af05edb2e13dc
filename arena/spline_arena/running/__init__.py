"""A run from start to end: it joins a format, an executor and the store."""
