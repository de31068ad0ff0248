"""The subcommands of `spadille`. Each module has a `command`."""
