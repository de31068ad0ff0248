"""The optional settings of a table, through the API. The rules' own tests have the details."""

KEPT = {"start_on_expiry": True, "max_draw": 52, "matched_bets": True}


def test_settings_are_shown_and_a_rematch_keeps_all_but_metadata(api):
    table = api.started(metadata={"brand": "Café"}, **KEPT)
    loser = table.knock_out()

    assert (KEPT | {"metadata": {"brand": "Café"}, "host": "platform"}).items() <= table.view().items()
    assert table.events(kind="game_finished")[0]["data"]["metadata"] == {"brand": "Café"}
    assert "Café" not in str([table.view(loser), table.events(loser), loser.get(f"{table.path}/proof")])
    assert {result["player"]: result["place"] for result in table.view()["results"]}[loser.id] == 2

    path = f"/v1/games/{table.move(api.platform, 'rematch')['game']['rematch']}"
    assert (KEPT | {"metadata": {}}).items() <= api.platform.get(path).items()


def test_bad_settings_are_refused_by_name(api):
    assert api.player().send("POST", "/v1/games", {"metadata": {"a": "b"}}).json()["code"] == "forbidden"
    for wanted, pointer in (
        ({"metadata": {"a": 1}}, "/metadata/a"),
        ({"metadata": {"a": None}}, "/metadata"),
        ({"metadata": "a"}, "/metadata"),
        ({"max_draw": 0}, "/max_draw"),
        ({"variant": "who_dares_wins", "max_draw": 9}, "/max_draw"),
        ({"is_rematch": True}, "/is_rematch"),
        ({"witness": {}}, "/witness"),
    ):
        refused = api.platform.send("POST", "/v1/games", wanted)
        assert (refused.status_code, pointer in refused.text) == (422, True), refused.text
