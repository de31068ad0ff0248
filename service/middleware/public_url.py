"""The service under SPADILLE_PUBLIC_URL, whether the proxy in front passes its path on or strips it."""

from collections.abc import Iterable
from urllib.parse import unquote, urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment


def under_public_url(app: WSGIApplication, url: str) -> WSGIApplication:
    public = urlsplit(url)
    prefix = unquote(public.path).encode().decode("latin-1")

    def mounted(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ.get("PATH_INFO", "")
        if f"{path}/".startswith(f"{prefix}/"):
            environ["PATH_INFO"] = path.removeprefix(prefix)
        environ.update({"SCRIPT_NAME": prefix, "HTTP_HOST": public.netloc, "wsgi.url_scheme": public.scheme})
        return app(environ, start_response)

    return mounted
