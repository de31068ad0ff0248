"""Players and their money."""
