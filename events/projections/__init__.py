"""Read models: indexes that each append keeps up to date, and that the logs can rebuild."""
