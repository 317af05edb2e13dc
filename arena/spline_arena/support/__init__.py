"""Text, quantities, files and errors: helpers that know nothing of tournaments."""
