import json
import re

from tests.harness.client import Client
from tests.harness.contract import check_component
from tests.harness.processes import ROOT
from tests.harness.wallets import SECRET, Server, Wallet, serving

GUIDE = (ROOT / "docs/integration.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)


def test_the_guides_program_goes_from_keys_to_a_reconciled_round(deploy, monkeypatch):
    with serving(Wallet()) as wallet, Server(lambda *_: 204) as receiver:
        wallet.balances.update({"user-1042": 100, "user-2077": 100})
        service = deploy(WALLET_URL=wallet.url, WALLET_SECRET=SECRET, WEBHOOK_ALLOW="127.0.0.1/32")
        scopes = re.findall(r"`(\w+)`", re.search(r"this page needs (.*)", GUIDE)[1])
        key = service.admin.post("/v1/admin/keys", {"name": "guide", "scopes": scopes})["key"]
        for name, value in {"API_URL": service.url, "PLATFORM_KEY": key, "WEBHOOK_URL": receiver.url}.items():
            monkeypatch.setenv(name, value)
        program = {}
        exec("\n".join(blocks("python")), program)

    assert sorted(wallet.balances.values()) == [0, 195]
    assert {row["transaction_id"] for row in program["rows"] if row["type"] != "rake"} == set(wallet.done)
    statuses = [
        Client(service.url, token).send("GET", program["path"]).status_code for token in program["tokens"].values()
    ]
    assert statuses == [401, 200]


def test_the_guides_wallet_call_fits_the_description():
    [call] = blocks("json")
    check_component("WalletDebit", json.loads(call))
