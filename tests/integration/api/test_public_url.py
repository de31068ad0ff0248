"""The service under a path of somebody else's site."""

import pytest
import yaml

from tests.harness.deployment import PLATFORM_KEY

AS_PLATFORM = {"Authorization": f"Bearer {PLATFORM_KEY}"}


@pytest.fixture(scope="module")
def client(api):
    return api.add_api(PUBLIC_URL="https://example.com/cards/", CORS_ORIGINS="http://[::1]:3000").app.test_client()


@pytest.mark.parametrize("passed_on", ["/cards", ""], ids=["passed on", "stripped"])
def test_every_link_is_under_the_path_whatever_the_proxy_does_with_it(client, passed_on):
    created = client.post(f"{passed_on}/v1/games", headers=AS_PLATFORM)
    path = f"/v1/games/{created.json['id']}"
    ticket = client.post(f"{passed_on}{path}/stream-tickets", headers=AS_PLATFORM).json["url"]
    description = yaml.load(client.get(f"{passed_on}/openapi.yaml").text, yaml.CSafeLoader)

    assert created.location == f"/cards{path}"
    assert ticket.startswith(f"/cards{path}/stream?ticket=")
    assert description["servers"] == [{"url": "/cards"}]
    assert {client.head(passed_on + page, buffered=True).status_code for page in ("/", "/admin", "/docs")} == {200}


def test_the_bare_path_leads_to_the_page_and_a_longer_name_is_not_taken_for_it(client):
    assert client.get("/cards?table=1").location == "https://example.com/cards/?table=1"
    assert client.get("/cardshealthz").status_code == 404


def test_a_listed_origin_is_matched_as_text_and_whole(client):
    def allowed(origin):
        return client.get("/healthz", headers={"Origin": origin}).access_control_allow_origin

    origins = ["http://[::1]:3000", "http://1:3000", "http://[::1]:30001"]
    assert [allowed(origin) for origin in origins] == [origins[0], None, None]
