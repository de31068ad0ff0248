"""The witness: a service of its own, on SQLite, that releases its share of a game's chance one move at a time."""
