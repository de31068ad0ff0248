"""The REST API: its routes, their schemas, and the description made from both."""
