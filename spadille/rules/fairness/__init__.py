"""The proof of a game, and checking it."""
