"""The names of the files and folders that several layers look for."""

from pathlib import Path

FOLDER_CONFIG = "arena.yaml"
"""It makes a folder an engine."""
RESULTS_FOLDER = Path("results")

# In a run's folder.
DATABASE = "run.sqlite"
REPORT = "report.html"
LOGS = "logs"
