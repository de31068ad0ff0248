"""HTTP/1.1 between a socket and the WSGI application."""
