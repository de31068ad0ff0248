"""Hold the platform's books against Spadille's list of transactions, by transaction id."""

from collections.abc import Iterable, Mapping
from typing import Any


def differences(ours: Mapping[str, tuple[str, int]], listed: Iterable[Mapping[str, Any]]) -> list[str]:
    """`ours` gives the user and the change of each transaction of a settled game."""
    rows = list(listed)
    theirs = {
        row["transaction_id"]: (row["external_id"], -row["amount"] if row["type"] == "debit" else row["amount"])
        for row in rows
        if row["type"] != "rake"
    }
    # Spadille lists a rollback with its debit even if that never reached the wallet, where it moved nothing.
    for row in rows:
        debit_id = row["transaction_id"].removesuffix(":rollback")
        if row["type"] == "rollback" and debit_id not in ours:
            theirs.pop(debit_id, None)
            theirs[row["transaction_id"]] = (row["external_id"], 0)

    found = [
        f"{each}: the platform has {ours.get(each)}, and Spadille {theirs.get(each)}"
        for each in sorted(ours.keys() | theirs.keys())
        if ours.get(each) != theirs.get(each)
    ]
    lost = -sum(change for _, change in ours.values())
    rake = sum(row["amount"] for row in rows if row["type"] == "rake")
    if lost != rake:
        found.append(f"The players are down {lost} in all, but the rake is {rake}")
    return found
