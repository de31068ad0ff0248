"""A sound game verifies, and any change to it is caught at the first event that shows it."""

import copy
import json
from random import Random

import pytest

from spadille import rules
from spadille.rules import ADMIN, PLATFORM, Unsound, Viewer, read_event, verify_events, verify_proof
from tests.unit.rules.random_games import sample_games
from tests.unit.rules.table import GAME_VECTORS, play_vector, playing

ODD_VALUES = [None, True, False, 0, -1, 1.0, 1.5, 10**30, "", "x", "\ud800", [], [[]], [None], {}, {"a": {}}]
FIRST_OF_EACH_GAME = list({vector["variant"]: vector for vector in reversed(GAME_VECTORS)}.values())


def first_bad(document):
    with pytest.raises(Unsound) as unsound:
        verify_proof(document)
    return unsound.value.version


def first_of(document, kind):
    return next(event for event in document["events"] if event["type"] == kind)


@pytest.fixture(params=FIRST_OF_EACH_GAME, ids=lambda vector: vector["variant"])
def proof(request):
    return play_vector(request.param)[0].proof()


def test_a_proof_from_any_viewer_verifies_and_folds_to_the_same_view():
    for game in sample_games():
        for actor in ("p0", "stranger", PLATFORM, ADMIN):
            document, viewer = game.proof(actor), Viewer("player", "stranger")
            folded = rules.fold(None, map(read_event, document["events"]))
            assert rules.view(verify_proof(document), viewer, {}) == rules.view(folded, viewer, {})
            assert rules.view(folded, viewer, {}) == game.view("stranger")


def test_a_live_game_and_one_not_yet_paid_verify():
    game = playing(players="ab")
    assert verify_events(game.events) == game.state
    game.draws("a", " ".join(game.state.deck))
    assert verify_proof(game.proof("a")).debts == game.state.debts != {}


@pytest.mark.parametrize(
    ("kind", "field", "value"),
    [
        ("cards_drawn", "cards", ["X8"]),
        ("deck_shuffled", "order", ["AS"]),
        ("game_started", "dealer", "p9"),
        ("game_created", "server_seed", "00" * 32),
        ("game_finished", "server_seed", "00" * 32),
        ("game_finished", "winners", ["p9"]),
        ("game_finished", "payouts", [{"player": "p0", "amount": 1}]),
        ("game_finished", "rake", False),
        ("game_finished", "bonus", 1),
        ("ante_paid", "amount", 100),
        ("ante_paid", "client_seed", "other"),
        ("payout_completed", "amount", 9999),
        ("payout_completed", "transaction_id", "g:1:0"),
        ("turn_started", "deadline", "2030-01-01T00:00:00Z"),
    ],
)
def test_a_changed_field_is_named_by_its_version(proof, kind, field, value):
    event = first_of(proof, kind)
    event["data"][field] = value
    proof["events"].append("a later fault")
    assert first_bad(proof) == event["version"]


def test_a_seed_changed_everywhere_does_not_match_the_commitment(proof):
    forged = json.loads(json.dumps(proof).replace(proof["server_seed"], "00" * 32))
    with pytest.raises(Unsound, match="event 1: the server seed does not match the commitment"):
        verify_proof(forged)


def test_a_missing_repeated_or_reordered_event_and_a_cut_off_proof_are_named(proof):
    events = proof["events"]
    for at in range(len(events)):
        assert first_bad({**proof, "events": events[:at] + events[at + 1 :]}) == at + 1
        assert first_bad({**proof, "events": events[: at + 1] + events[at:]}) == at + 2
        assert first_bad({**proof, "events": events[:at]}) == at + 1
        if at:
            assert first_bad({**proof, "events": [*events[: at - 1], events[at], events[at - 1]]}) == at


def test_renumbering_does_not_hide_a_missing_draw_or_a_second_payout(proof):
    def renumbered(events):
        return {**proof, "version": len(events), "events": [{**e, "version": n} for n, e in enumerate(events, 1)]}

    events, draw = proof["events"], first_of(proof, "cards_drawn")
    assert first_bad(renumbered([event for event in events if event is not draw])) == draw["version"]
    assert first_bad(renumbered([*events, events[-1]])) == len(events) + 1


def test_a_move_that_the_table_made_before_the_deadline_is_unsound():
    game = playing()
    drawn, following = game.tick()
    early = [*game.events[:-2], drawn._replace(at=drawn.at - 1), following]
    with pytest.raises(Unsound, match=f"event {drawn.version}: nothing of the kind was due"):
        verify_events(early)


def test_the_reason_for_a_live_game_holds_no_card():
    game = playing("murder", "abcd")
    game.do("a", "draw")
    for at, event in enumerate(game.events):
        for field in event.data.keys() & {"order", "cards"}:
            with pytest.raises(Unsound) as unsound:
                verify_events([*game.events[:at], event._replace(data={**event.data, field: []})])
            assert unsound.value.reason == f"{event.type} has the wrong {field}"


def places_in(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield (*path, key)
        if key != "order":
            yield from places_in(child, (*path, key))


def test_any_json_in_any_place_is_unsound_or_changes_nothing_that_counts():
    luck, caught, tried = Random(1), 0, 0
    for game in sample_games()[::2]:
        document = game.proof(ADMIN)
        places = list(places_in(document))
        heading = [path for path in places if path[0] != "events" or path[1:2] == (0,)]
        for *route, key in luck.sample(places, min(60, len(places))) + luck.sample(heading, 30):
            holder = document
            for step in route:
                holder = holder[step]
            kept = copy.copy(holder)
            if luck.random() < 0.1:
                del holder[key]
            else:
                holder[key] = luck.choice(ODD_VALUES)
            tried += 1
            try:
                state = verify_proof(document)
            except Unsound:
                caught += 1
            else:
                assert (state.winners, state.won, state.deck) == (game.state.winners, game.state.won, game.state.deck)
            holder.clear()
            holder.update(kept) if isinstance(holder, dict) else holder.extend(kept)
    assert caught > 0.9 * tried


@pytest.mark.parametrize("value", ODD_VALUES, ids=ascii)
def test_a_document_that_is_no_proof_is_unsound(value):
    assert first_bad(value) == first_bad({"events": [value], "client_seeds": []}) == 1
