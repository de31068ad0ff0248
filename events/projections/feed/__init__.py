"""The events of all games. Each append notes its game and versions in its partition's feed, and no event data."""
