"""Keys that an admin makes, as callers."""

from tests.harness.client import Client

KEYS = "/v1/admin/keys"


def key_with(service, *scopes, name="Dana", **more):
    made = service.admin.post(KEYS, {"name": name, "scopes": scopes} | more)
    return Client(service.url, made["key"], made["id"])
