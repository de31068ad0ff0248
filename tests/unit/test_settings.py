"""Settings as people write them."""

import pytest

from spadille.settings import SetupError, misspelt_variables, read_settings


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PLATFORM_KEYS", '"hunter2"'),
        ("ADMIN_KEYS", "'hunter2,other'"),
        ("ADMIN_KEYS", 'other, "hunter2"'),
        ("REDIS_URL", '"redis://:hunter2@host"'),
        ("GUESTS", '"on"'),
    ],
)
def test_a_value_in_quotes_stops_the_start_and_is_not_shown(name, value):
    with pytest.raises(SetupError, match=f"SPADILLE_{name}: the value is in quotes") as stopped:
        read_settings({f"SPADILLE_{name}": value})

    assert "hunter2" not in str(stopped.value)


def test_a_windows_line_end_and_spaces_are_dropped_and_a_secret_keeps_its_quotes():
    settings = read_settings({"SPADILLE_PLATFORM_KEYS": " one , two,\r", "SPADILLE_SECRET": '"long"'})

    assert (settings.platform_keys, settings.secret) == (("one", "two"), ('"long"',))


def test_a_misspelt_variable_is_matched_with_the_setting_that_was_meant():
    given = ("SPADILLE_ADMIN_KEY", "spadille_guests", "SPADILLE_GUESTS", "SPADILLE_WITNESS_CLIENT_KEYS", "SPADILLE_KEY")

    assert misspelt_variables(dict.fromkeys(given, "1")) == {
        "SPADILLE_ADMIN_KEY": "SPADILLE_ADMIN_KEYS",
        "spadille_guests": "SPADILLE_GUESTS",
    }


def test_origins_that_may_embed_are_written_as_a_browser_writes_them():
    settings = read_settings({"SPADILLE_EMBED_ORIGINS": "https://Play.example.com:443/, http://localhost:8080"})

    assert settings.embed_origins == ("https://play.example.com", "http://localhost:8080")


@pytest.mark.parametrize(
    ("name", "value"), [("EMBED_ORIGINS", "*"), ("KEY_NAMES", "hunter2:Ann"), ("MAX_SIDE_BET", "USD:5.00")]
)
def test_a_wrong_value_is_refused_by_name(name, value):
    with pytest.raises(SetupError, match=f"SPADILLE_{name}") as stopped:
        read_settings({f"SPADILLE_{name}": value})

    assert "hunter2" not in str(stopped.value)
