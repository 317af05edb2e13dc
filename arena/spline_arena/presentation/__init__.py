"""The rows, wording and figures that the terminal, the page and the exports share."""
