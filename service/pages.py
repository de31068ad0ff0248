"""The web pages and the API's documentation, all from this package: nothing is fetched from elsewhere."""

from functools import lru_cache
from html import escape
from pathlib import Path
from urllib.parse import quote

import flask_swagger_ui
from flask import Blueprint, Response, current_app, request, send_from_directory

from service.api.openapi.spec import openapi_yaml

WEB = Path(__file__).with_name("web")
SWAGGER_UI = Path(flask_swagger_ui.__file__).with_name("dist")
PAGES = {"/": "index.html", "/admin": "admin.html", "/docs": "docs.html"}
EMBED_ORIGINS = "SPADILLE_EMBED_ORIGINS"
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'"

blueprint = Blueprint("pages", __name__)


@blueprint.get("/web/<path:name>")
def web_file(name: str) -> Response:
    # Swagger UI styles its own elements. A table may be framed by a platform; the console may not.
    extra = {"docs.html": "; style-src 'self' 'unsafe-inline'", "admin.html": "; frame-ancestors 'none'"}
    return _guarded(send_from_directory(WEB, name), extra.get(name, ""))


@blueprint.get("/embed")
def embed() -> Response:
    origins = " ".join(current_app.config[EMBED_ORIGINS])
    page = (WEB / "embed.html").read_text("utf-8").replace('data-origins=""', f'data-origins="{escape(origins)}"')
    return _guarded(Response(page, mimetype="text/html"), "; frame-ancestors " + (origins or "'none'"))


def _guarded(response: Response, more_policy: str) -> Response:
    response.headers["Content-Security-Policy"] = _POLICY + more_policy
    response.headers["Referrer-Policy"] = "no-referrer"
    return response


@blueprint.get("/docs/<any('swagger-ui-bundle.js', 'swagger-ui.css'):name>")
def swagger_ui_file(name: str) -> Response:
    return send_from_directory(SWAGGER_UI, name)


@blueprint.get("/openapi.yaml")
def openapi() -> Response:
    return Response(_openapi_text(quote(request.script_root) or "/"), content_type="application/yaml; charset=utf-8")


_openapi_text = lru_cache(maxsize=1)(openapi_yaml)

for path, page in PAGES.items():
    blueprint.add_url_rule(path, page.removesuffix(".html"), web_file, defaults={"name": page})
