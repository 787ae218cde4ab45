"""The wire format is frozen: these bytes must keep their meaning, for bots in other languages."""

import pytest

from arena.core.game import Event, Move
from arena.games import jungo as j
from arena.games import kongkang as k
from arena.games.jungo.cards import Combination
from arena.games.jungo.observation import Observation as JungoView
from arena.games.kongkang.cards import Chain
from arena.games.kongkang.observation import Observation as KongkangView
from tests.games.playing import PLUGINS

FIVE, DOUBLE = j.Card(5), j.Card((5, 6))
SEVEN, TOLL = k.Card(7), k.Card(10, "toll")
TABLE = Combination(2, 5, (FIVE, DOUBLE), 1)

FROZEN = {
    "jungo": [
        (
            JungoView(2, 300, "drawn", (DOUBLE,), (3, 4, 1), TABLE, (FIVE,), 9, (FIVE,), (0, 1, 0)),
            "080210ac021a05647261776e2201382a03030401320a080210051a02053820013a010540094a01055203000100",
        ),
        (j.Play(1, 2, 3), "0a06080110021803"),
        (j.Draw(), "1200"),
        (j.Pass(), "1a00"),
        (j.JungoLaw(1, 2, 3), "2206080110021803"),
        (j.Discard(), "2a00"),
        (j.Keep(4), "32020804"),
        (j.Played(1, (FIVE, DOUBLE), 5, True), "0a0a08011202053818052001"),
        (j.Drew(1, DOUBLE), "120408011038"),
        (j.Drew(1, None), "12020801"),
        (j.Kept(1, (FIVE,)), "1a050801120105"),
        (j.Kept(1, None), "1a020801"),
        (j.Discarded(1, (FIVE,)), "22050801120105"),
        (j.Passed(1), "2a020801"),
        (j.Cleared((FIVE,)), "32030a0105"),
        (j.Reshuffled(), "3a00"),
        (j.GameEnded((0, 2)), "42040a020002"),
    ],
    "kongkang": [
        (
            KongkangView(
                2, 9, "turn", (SEVEN, TOLL), (3, 4, 2), Chain(TOLL, 1), (0, 300, 5), 6, 3, 8
            ),
            "080210091a047475726e220208072208080a1204746f6c6c2a03030402320c0a08080a1204746f6c6c10013a0400ac0205400648035008",
        ),
        (k.Draw(), "0a00"),
        (k.Follow(2), "12020802"),
        (k.Declare(), "1a00"),
        (k.Play(TOLL, 2), "220c0a08080a1204746f6c6c1002"),
        (k.RoundStarted(2, 1, (4, 2, 1)), "0a09080210011a03040201"),
        (k.Drew(1, SEVEN), "1206080112020807"),
        (k.Drew(1, None), "12020801"),
        (k.Played(1, SEVEN, 2), "1a080801120208071802"),
        (k.Followed(1, SEVEN, 2), "22080801120208071802"),
        (k.BananasMoved((3, 0, 5), 6), "2a070a030300051006"),
        (k.Peeked(1, 2, (SEVEN,)), "320a080110021a040a020807"),
        (k.Peeked(1, 2, ()), "3206080110021a00"),
        (k.Peeked(1, 2, None), "320408011002"),
        (k.Burdened(1, SEVEN), "3a06080112020807"),
        (k.Shed(1, SEVEN), "4206080112020807"),
        (k.Skipped(1), "4a020801"),
        (
            k.Showdown(2, 1, ((SEVEN,), (), (TOLL,))),
            "5218080210011a040a0208071a001a0a0a08080a1204746f6c6c",
        ),
    ],
}


@pytest.mark.parametrize(
    ("name", "value", "frozen"), [(name, *case) for name, cases in FROZEN.items() for case in cases]
)
def test_a_value_has_its_frozen_bytes(name, value, frozen):
    codec = PLUGINS[name].codec
    if isinstance(value, Move):
        encode, decode = codec.encode_move, codec.decode_move
    elif isinstance(value, Event):
        encode, decode = codec.encode_event, codec.decode_event
    else:
        encode, decode = codec.encode_view, codec.decode_view
    assert encode(value).hex() == frozen
    assert decode(bytes.fromhex(frozen)) == value
