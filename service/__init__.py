"""The HTTP API, the web pages and the command line. Internal: nothing here is offered for import."""
