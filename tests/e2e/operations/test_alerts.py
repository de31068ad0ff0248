"""The shipped alert rules fire when they should, on series that the service really has."""

import os
import re
import shutil
import subprocess

import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from tests.harness.processes import ROOT, eventually
from tests.harness.receiver import LOOPBACK

DEPLOY = ROOT / "deploy"
RULES = [rule for group in yaml.safe_load((DEPLOY / "alerts.yml").read_text())["groups"] for rule in group["rules"]]


@pytest.mark.skipif(not shutil.which("promtool") and not os.environ.get("CI"), reason="Needs Prometheus's promtool")
def test_each_rule_fires_in_its_case_and_in_no_other():
    ran = subprocess.run(["promtool", "test", "rules", "alerts.test.yml"], cwd=DEPLOY, capture_output=True, text=True)

    assert ran.returncode == 0, ran.stdout + ran.stderr
    tested = re.findall(r'alertname="(\w+)"', (DEPLOY / "alerts.test.yml").read_text())
    assert set(tested) == {rule["alert"] for rule in RULES}


def test_every_series_in_a_rule_is_exposed_and_a_stopped_redis_fails_the_scrape(deploy, own_redis):
    site = deploy(own_redis.url, workers=0, WEBHOOK_ALLOW=LOOPBACK)
    # With no worker, nothing is sent to it.
    site.platform.post("/v1/webhooks", {"url": f"{site.url}/unused"})
    assert site.anyone.send("GET", "/readyz").status_code == 503
    selectors = [each for rule in RULES for each in re.findall(r"(spadille_\w+)(\{.*?\})?", rule["expr"])]

    def exposed(name, matchers):
        families = text_string_to_metric_families(site.admin.send("GET", "/metrics").text)
        found = [each.labels for family in families for each in family.samples if each.name == name]
        return found and all(
            any(re.fullmatch(choice, labels.get(label, "")) for labels in found)
            for label, choices in re.findall(r'(\w+)=~?"(.*?)"', matchers)
            for choice in choices.split("|")
        )

    assert len(selectors) == sum('up{job="spadille"}' not in rule["expr"] for rule in RULES)
    assert [selector for selector in selectors if not exposed(*selector)] == []

    own_redis.kill()
    eventually(lambda: site.admin.send("GET", "/metrics").status_code == 503)
