import pytest

from arena.core.options import Option, Options
from arena.errors import UsageError

BONUS = Option("bonus", 0, range(-4, 5, 2))


@pytest.mark.parametrize(("given", "value"), [("-4", -4), (-2, -2), (" +2", 2)])
def test_a_number_may_have_a_sign(given, value):
    assert Options.choose([BONUS], {"bonus": given}).bonus == value


@pytest.mark.parametrize("given", ["-6", "-1", "--2", "-", "-" + "9" * 5000])
def test_a_number_that_is_not_allowed_is_refused(given):
    with pytest.raises(UsageError, match="from -4 to 4, in steps of 2"):
        Options.choose([BONUS], {"bonus": given})


@pytest.mark.parametrize("name", ["keys", "items", "values", "get", "choose", "maxTurns", "a-b"])
def test_an_option_may_have_any_name(name):
    declared = [Option(name, 1, range(9))]
    options = Options.choose(declared, {name: "3"})
    assert getattr(options, name) == options[name] == 3
    assert options == Options.choose(declared, options) == {name: 3}
