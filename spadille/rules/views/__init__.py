"""What is shown of a game, and to whom."""
