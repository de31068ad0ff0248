"""The API on Flask's test client, in the test's own process. Redis and the workers are as real as ever."""

import os
import uuid
from types import SimpleNamespace
from unittest import mock
from urllib.parse import urlsplit

import requests
from requests.adapters import BaseAdapter

from service.wsgi import create_app
from tests.harness.client import TRANSPORTS
from tests.harness.deployment import Deployment
from tests.harness.processes import environment


def app_with(settings):
    """Its threads last as long as pytest does, so share it."""
    with mock.patch.dict(os.environ, environment(settings), clear=True):
        return create_app()


class FlaskTransport(BaseAdapter):
    """Hands what `requests` would send to the test client."""

    def __init__(self, app):
        super().__init__()
        self._app = app

    def send(self, request, stream=False, **_):
        url = urlsplit(request.url)
        answer = self._app.test_client(use_cookies=False).open(
            url.path,
            query_string=url.query,
            method=request.method,
            headers=dict(request.headers),
            data=request.body,
            buffered=not stream,
        )
        response = requests.Response()
        response.request, response.url, response.status_code = request, request.url, answer.status_code
        response.headers.update(answer.headers)
        response.raw = SimpleNamespace(stream=lambda *_, **__: answer.iter_encoded(), close=answer.close)
        response.encoding = "utf-8"
        return response

    def close(self):
        """There is no connection."""


class InProcess(Deployment):
    def add_api(self, **settings):
        """Another application on the same store, which shares no memory with the first."""
        api = SimpleNamespace(app=app_with(self.settings | settings), url=f"http://{uuid.uuid4().hex}.invalid")
        TRANSPORTS[api.url] = FlaskTransport(api.app)
        return api
