"""The `spadille` command."""
