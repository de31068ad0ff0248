"""The wallet's statement, as people save it."""

import gzip

import pytest

from events.admin.audit.bad_file import BadFile
from events.admin.audit.wallet_file import MAX_LINE_CHARACTERS, read_rows

GAME = "2fq4c7n5mzt3w6xe"
HEADER = "transaction_id,type,amount,currency,external_id,game_id\n"
DEBIT, CREDIT = f"a,debit,1000,USD,Zoë,{GAME}\n", f"b,credit,95,USD,bo,{GAME}\n"
PLAIN = HEADER + DEBIT + CREDIT
MEANT = [("a", "debit", 1000, "USD", "Zoë", GAME), ("b", "credit", 95, "USD", "bo", GAME)]


def read(tmp_path, content, name="wallet.csv"):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [row[1:] for row in read_rows(path) if row]


SAME = {
    "plain": PLAIN,
    **{f"separator {each!r}": PLAIN.replace(",", each) for each in (";", "\t", "|", ", ")},
    **{name: PLAIN.encode(name) for name in ("utf-8-sig", "utf-16")},
    **{f"line end {each!r}": PLAIN.replace("\n", each) for each in ("\r\n", "\r")},
    "capitals": PLAIN.replace(HEADER, "Transaction ID,Type,AMOUNT,Currency,externalId,Game-Id\n")
    .replace("debit", "DEBIT")
    .replace("USD", "usd"),
    "titles": f'sep=,\n"Statement, for 12" wallets\n\n,,,\n{PLAIN}',
    "empty rows and a total": f"{HEADER}\n{DEBIT},,,,,\n{CREDIT}Total,,1095,,,\n2 rows\n",
    "joined files": f"{HEADER}{DEBIT}\ufeff{HEADER}{CREDIT}",
    "other rows": f"{PLAIN}d,deposit,1.50,USD,bo,\nr,rake,5,USD,,{GAME}\n",
    "signs and thousands": PLAIN.replace("1000", "-1\u00a0000").replace("95", "+95"),
    "other columns": "note,game_id,amount,type,currency,external_id,transaction_id\n"
    f'"x,\ny",{GAME},1000,debit,USD,Zoë,a'
    f"\n,{GAME},95,credit,USD,bo,b".encode().replace(b"x,", b"\xe9,"),
}


@pytest.mark.parametrize("form", SAME)
def test_it_reads_the_same_however_it_was_saved(tmp_path, form):
    assert read(tmp_path, SAME[form]) == MEANT


def test_it_may_be_gzipped_and_must_then_be_whole(tmp_path):
    packed = gzip.compress(PLAIN.encode())
    assert read(tmp_path, packed, "wallet.csv.gz") == MEANT
    with pytest.raises(BadFile, match="cut off"):
        read(tmp_path, packed[:-9], "wallet.csv.gz")


REFUSED = {
    **{f"line 3: the amount '{each}' is ambiguous": PLAIN.replace("95", f'"{each}"') for each in ("1.00", "1,000")},
    **{f"line 3: the amount '{each}' is not a": PLAIN.replace("95", each) for each in ("1E+3", "$95", "(95)", "n/a")},
    "line 2: its currency, 'US$'": PLAIN.replace("USD", "US$"),
    "line 3: its transaction_id, 'b\\x00'": PLAIN.replace("b,", "b\0,"),
    "line 3: the sign of this credit": PLAIN.replace("95", "-95"),
    "line 4: the sign of this debit": PLAIN + DEBIT.replace("1000", "-1000"),
    "line 3: it has more cells": PLAIN.replace("95", "0,95"),
    "line 3: its type is 'deposit'": PLAIN.replace("credit", "deposit"),
    "line 3: it has no game_id": PLAIN.replace(f"bo,{GAME}", "bo,"),
    "line 4: its type is 'cre'": f"{PLAIN}{GAME}:9:0,cre",
    "line 2: its external_id is not in UTF-8": PLAIN.encode("cp1252"),
    "line 2: its transaction_id is longer": PLAIN.replace("a,debit", "a" * 300 + ",debit"),
    "line 2: there is no column called currency.": "Title\n" + PLAIN.replace("currency", "ccy"),
    "line 1: there is no column called transaction_id or": "",
    "line 1: two columns are called amount": PLAIN.replace("game_id", "game_id,Amount"),
    "line 3: this row is not CSV": PLAIN.replace("b,", '"b,'),
    "line 4: a line may have": PLAIN + "x," * MAX_LINE_CHARACTERS,
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_is_ambiguous_is_refused_by_its_line_and_its_cause(tmp_path, message):
    with pytest.raises(BadFile) as refusal:
        read(tmp_path, REFUSED[message])
    assert str(refusal.value).startswith(message)
