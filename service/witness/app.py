"""The witness as a Flask application."""

import os
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from flask import Flask, Response, jsonify
from flask_cors import CORS
from werkzeug.exceptions import HTTPException

from service.witness.database import Database, private_key_of
from service.witness.folder import open_folder
from service.witness.routes import Witness, routes

MAX_BODY_BYTES = 1024
_GET_PATHS = r"(/v1/key|/v1/games/[^/]+|/[^/]+)$"


def create_app(folder: str) -> Flask:
    """Call it in the process that will serve: neither its thread nor its connection survives a fork."""
    connection, client_keys = open_folder(Path(folder), os.environ)
    signer = Ed25519PrivateKey.from_private_bytes(private_key_of(connection))
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    app.extensions["witness"] = Witness(Database(connection), signer, client_keys)
    app.register_blueprint(routes)
    app.register_error_handler(HTTPException, _problem)
    app.after_request(_never_cached)
    CORS(app, resources=_GET_PATHS, methods=["GET"], send_wildcard=True)
    return app


def _problem(error: HTTPException) -> Response:
    response = jsonify(type="about:blank", title=error.name, status=error.code, detail=error.description)
    response.headers.update(error.get_headers())
    response.status_code, response.content_type = error.code or 500, "application/problem+json"
    return response


def _never_cached(response: Response) -> Response:
    # A stale count of calls would hide that the house had looked.
    response.headers["Cache-Control"] = "no-store"
    return response
