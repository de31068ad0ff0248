"""A backup with no pause in play: Redis's own snapshot, opened in a Redis of our own."""
