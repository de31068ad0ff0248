"""The games, the accounts and their storage. Internal: programs use the HTTP API and the command line."""
