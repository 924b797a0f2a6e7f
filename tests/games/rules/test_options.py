from dataclasses import fields

import pytest

from games.rules.errors import OptionError
from games.rules.options import OPTIONS
from games.rules.presets import PRESETS
from games.rules.ruleset import Rules, resolve
from tests.games.rules.test_verify import recorded
from tests.support.referee import rules


@pytest.mark.parametrize("preset", PRESETS)
def test_resolved_rules_resolve_and_restore_to_themselves(preset):
    assert resolve(rules(preset).document) == Rules.restore(rules(preset).document) == rules(preset)


@pytest.mark.parametrize("name", OPTIONS)
def test_stored_rules_take_the_default_of_an_option_that_they_predate(name):
    stored = {key: value for key, value in rules("polish").document.items() if key != name}
    assert getattr(Rules.restore(stored), name) == OPTIONS[name].clean(OPTIONS[name].default)


@pytest.mark.parametrize("preset", PRESETS)
def test_rules_stored_by_the_first_release_still_load(preset):
    stored = recorded(preset)["rules"]
    assert Rules.restore(stored) == resolve(stored)
    assert stored.items() <= Rules.restore(stored).document.items()


def test_the_rules_have_a_field_for_each_option():
    assert {field.name for field in fields(Rules)} == {"preset", *OPTIONS}


def test_a_length_and_a_condition_turn_each_other_off():
    assert (rules("classic", rounds=3).winning_tricks, rules("classic", rounds=3).max_rounds) == (None, None)
    assert (rules(play_to=10).rounds, rules(play_to=10).max_rounds) == (None, 99)
    assert rules("polish", play_to=10).max_rounds == 18


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({"meez": True}, ("meez", "scoring")),
        ({"scoring": "made-bid"}, ("scoring", "targets")),
        ({"partnership": True, "rounds": 8}, ("partnership", "rounds")),
        ({"preset": "penalty", "partnership": True}, ("partnership", "scoring")),
        ({"rounds": 3, "play_to": 10}, ("rounds", "play_to")),
        ({"max_rounds": 5}, ("rounds", "max_rounds")),
        ({"preset": "polish", "rounds": 19}, ("rounds", "contracts")),
        ({"preset": "polish", "kitty": "trailing"}, ("kitty", "contracts")),
        ({"preset": "polish", "scoring": "penalty"}, ("scoring", "contracts")),
        ({"exchange": "highest-optional"}, ("exchange", "contracts")),
        ({"must_undertrump": True}, ("must_undertrump", "must_trump")),
        ({"preset": "turkish", "must_trump": False}, ("must_undertrump", "must_trump")),
        ({"pack": "short"}, ("targets", "pack")),
        ({"targets": [2, 5, 3]}, ("targets", "pack")),
        ({"kitty": "none"}, ("kitty", "pack")),
        ({"exchange": "pull"}, ("exchange", "kitty")),
        ({"preset": "three-two-five", "kitty": "dealer"}, ("kitty", "pack")),
        ({"preset": "three-two-five", "winning_tricks": 12}, ("winning_tricks", "pack")),
        ({"preset": "three-two-five", "contracts": True}, ("kitty", "contracts")),
    ],
)
def test_a_clash_names_both_options(options, names):
    with pytest.raises(OptionError) as refused:
        resolve(options)
    assert refused.value.code == "option_clash"
    assert all(name in str(refused.value) for name in names)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("rounds", value) for value in (0, 100, 2.5, "3", True, None, 10**5000)],
        *[("targets", value) for value in ([8, 5, 4], [17, -1, 0], [8, 8], "auction", None, [8.0, 5, 3])],
        ("winning_tricks", 8),
        ("exchange", ["none"]),
        ("meez", "yes"),
        ("preset", "bridge"),
        ("colour", "green"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_bad_value_names_its_option(name, value):
    with pytest.raises(OptionError, match=name) as refused:
        resolve({name: value})
    assert refused.value.option == name


def test_a_misspelt_option_gets_a_suggestion():
    with pytest.raises(OptionError, match="Did you mean rounds"):
        resolve({"round": 3})


def test_rules_in_plain_english():
    text = " ".join(rules("nine-five-two").describe())
    assert "9 for the dealer, 5 for the left and 2 for the right" in text
    assert "a total reaches 20" in text
    assert "Meez" not in text


def test_plain_english_has_each_forms_own_rules_and_no_others():
    indian, turkish, usual = (
        " ".join(rules(name).describe()) for name in ("three-two-five", "turkish", "classic")
    )
    assert all(words in indian for words in ("30 cards", "pulls", "hold 2 cards", "no kitty", "five cards"))
    assert "picks up the kitty" not in indian
    assert all(words in turkish for words in ("dealer leads", "must beat", "cannot win", "every 3 rounds"))
    assert not any(words in usual for words in ("pull", "beat", "forgiven", "leads"))
