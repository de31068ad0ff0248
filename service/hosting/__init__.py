"""Running the service: the HTTP server, the private Redis, and the supervisor over them."""
