"""Each game's log in Redis, and what the append that writes it must check."""
