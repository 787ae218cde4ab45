"""Whatever a bot sends, it is read as answers or as that bot's fault."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.protocol.envelope import Fault
from arena.protocol.limits import FAULT_CHARACTERS
from arena.protocol.v1 import referee_pb2 as wire
from arena.referee.messages import FatalFault, read_answers, read_ready

COUNTS = [1, 3, 5]
fault = st.fixed_dictionaries(
    {"kind": st.integers(-2, 9), "text": st.text(max_size=20) | st.just("x" * 9000)}
)
answer = st.one_of(
    st.just({}),
    st.fixed_dictionaries({"move": st.integers(0, 6) | st.integers(0, 2**32 - 1)}),
    st.fixed_dictionaries({"fault": fault}),
)
answers = st.fixed_dictionaries(
    {"batch": st.sampled_from([7, 7, 7, 0]), "answers": st.lists(answer, min_size=2, max_size=4)}
)
well_formed = st.one_of(
    st.builds(wire.BotMessage, answers=answers),
    st.builds(wire.BotMessage, failed=fault),
    st.just(wire.BotMessage(ready={})),
).map(lambda message: message.SerializeToString())


@st.composite
def damaged(draw):
    data = draw(well_formed)
    at = draw(st.integers(0, len(data)))
    return data[:at] + draw(st.binary(max_size=3)) + data[at + draw(st.integers(0, 2)) :]


anything = well_formed | damaged() | st.binary(max_size=40)


@pytest.mark.parametrize("examples", [150, pytest.param(600, marks=pytest.mark.soak)])
def test_answers_are_legal_moves_or_faults(examples):
    many = settings(derandomize=True, max_examples=examples, deadline=None, database=None)
    many(given(anything)(check_answers))()


def check_answers(data):
    try:
        read, _ = read_answers(data, 7, COUNTS)
    except FatalFault as error:
        assert error.fault.kind == "protocol"
        return
    for choice, count in zip(read, COUNTS, strict=True):
        if isinstance(choice, Fault):
            assert choice.kind in ("error", "illegal", "timeout", "memory")
            assert 0 < len(choice.text) <= FAULT_CHARACTERS
        else:
            assert choice in range(count)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(anything)
def test_only_ready_starts_a_match(data):
    with contextlib.suppress(FatalFault):
        read_ready(data)
        assert wire.BotMessage.FromString(data).HasField("ready")
