"""The command loop, and picking a table."""
