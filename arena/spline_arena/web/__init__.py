"""`arena serve`: runs to watch, and a board on which to play and analyse. Only this package imports the web server."""
