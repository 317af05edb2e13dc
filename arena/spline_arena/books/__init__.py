"""Opening books: reading, choosing and mining them."""
