"""Git repositories for engines to live in."""

import subprocess


def git(folder, *arguments):
    command = ["git", "-C", folder, "-c", "user.name=a", "-c", "user.email=a@example.org", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def commit(folder):
    """Commit everything, in a new repository if the folder is none, and return the short id."""
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "a version")
    return git(folder, "rev-parse", "HEAD")[:12]
