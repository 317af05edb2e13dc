"""From an ENGINE, wherever it lies, to a copy that nothing outside can change. Nothing here runs an entry's code."""
