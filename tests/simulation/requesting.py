"""A request to a Flask application. Its test client would take a fifth of a simulation's time."""

import io
import json
import sys
from urllib.parse import urlencode

import requests


def ask(app, method, path, headers, body=None, query=None):
    data = b"" if body is None else json.dumps(body).encode()
    environ = {
        "REQUEST_METHOD": method,
        "PATH_INFO": path,
        "QUERY_STRING": urlencode(query or {}),
        "CONTENT_TYPE": "application/json",
        "CONTENT_LENGTH": str(len(data)),
        "SERVER_NAME": "localhost",
        "SERVER_PORT": "80",
        "SERVER_PROTOCOL": "HTTP/1.1",
        "REMOTE_ADDR": "127.0.0.1",
        "wsgi.url_scheme": "http",
        "wsgi.input": io.BytesIO(data),
        "wsgi.errors": sys.stderr,
        **{f"HTTP_{name.upper().replace('-', '_')}": value for name, value in headers.items()},
    }
    response = requests.Response()

    def start(status, headers):
        response.status_code, response.encoding = int(status[:3]), "utf-8"
        response.headers.update(headers)

    parts = app(environ, start)
    response._content = b"".join(parts)
    parts.close()
    return response
