from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Card(_message.Message):
    __slots__ = ("worth", "special")
    WORTH_FIELD_NUMBER: _ClassVar[int]
    SPECIAL_FIELD_NUMBER: _ClassVar[int]
    worth: int
    special: str
    def __init__(self, worth: _Optional[int] = ..., special: _Optional[str] = ...) -> None: ...

class Hand(_message.Message):
    __slots__ = ("cards",)
    CARDS_FIELD_NUMBER: _ClassVar[int]
    cards: _containers.RepeatedCompositeFieldContainer[Card]
    def __init__(self, cards: _Optional[_Iterable[_Union[Card, _Mapping]]] = ...) -> None: ...

class View(_message.Message):
    __slots__ = ("seat", "turn", "phase", "hand", "hand_sizes", "chain", "bananas", "pot", "round", "deck")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    HAND_SIZES_FIELD_NUMBER: _ClassVar[int]
    CHAIN_FIELD_NUMBER: _ClassVar[int]
    BANANAS_FIELD_NUMBER: _ClassVar[int]
    POT_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    DECK_FIELD_NUMBER: _ClassVar[int]
    seat: int
    turn: int
    phase: str
    hand: _containers.RepeatedCompositeFieldContainer[Card]
    hand_sizes: _containers.RepeatedScalarFieldContainer[int]
    chain: Chain
    bananas: _containers.RepeatedScalarFieldContainer[int]
    pot: int
    round: int
    deck: int
    def __init__(self, seat: _Optional[int] = ..., turn: _Optional[int] = ..., phase: _Optional[str] = ..., hand: _Optional[_Iterable[_Union[Card, _Mapping]]] = ..., hand_sizes: _Optional[_Iterable[int]] = ..., chain: _Optional[_Union[Chain, _Mapping]] = ..., bananas: _Optional[_Iterable[int]] = ..., pot: _Optional[int] = ..., round: _Optional[int] = ..., deck: _Optional[int] = ...) -> None: ...

class Chain(_message.Message):
    __slots__ = ("card", "starter")
    CARD_FIELD_NUMBER: _ClassVar[int]
    STARTER_FIELD_NUMBER: _ClassVar[int]
    card: Card
    starter: int
    def __init__(self, card: _Optional[_Union[Card, _Mapping]] = ..., starter: _Optional[int] = ...) -> None: ...

class Move(_message.Message):
    __slots__ = ("draw", "follow", "declare", "play")
    DRAW_FIELD_NUMBER: _ClassVar[int]
    FOLLOW_FIELD_NUMBER: _ClassVar[int]
    DECLARE_FIELD_NUMBER: _ClassVar[int]
    PLAY_FIELD_NUMBER: _ClassVar[int]
    draw: Draw
    follow: Follow
    declare: Declare
    play: Play
    def __init__(self, draw: _Optional[_Union[Draw, _Mapping]] = ..., follow: _Optional[_Union[Follow, _Mapping]] = ..., declare: _Optional[_Union[Declare, _Mapping]] = ..., play: _Optional[_Union[Play, _Mapping]] = ...) -> None: ...

class Draw(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Follow(_message.Message):
    __slots__ = ("count",)
    COUNT_FIELD_NUMBER: _ClassVar[int]
    count: int
    def __init__(self, count: _Optional[int] = ...) -> None: ...

class Declare(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Play(_message.Message):
    __slots__ = ("card", "count")
    CARD_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    card: Card
    count: int
    def __init__(self, card: _Optional[_Union[Card, _Mapping]] = ..., count: _Optional[int] = ...) -> None: ...

class Event(_message.Message):
    __slots__ = ("round_started", "drew", "played", "followed", "bananas_moved", "peeked", "burdened", "shed", "skipped", "showdown")
    ROUND_STARTED_FIELD_NUMBER: _ClassVar[int]
    DREW_FIELD_NUMBER: _ClassVar[int]
    PLAYED_FIELD_NUMBER: _ClassVar[int]
    FOLLOWED_FIELD_NUMBER: _ClassVar[int]
    BANANAS_MOVED_FIELD_NUMBER: _ClassVar[int]
    PEEKED_FIELD_NUMBER: _ClassVar[int]
    BURDENED_FIELD_NUMBER: _ClassVar[int]
    SHED_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_FIELD_NUMBER: _ClassVar[int]
    SHOWDOWN_FIELD_NUMBER: _ClassVar[int]
    round_started: RoundStarted
    drew: Drew
    played: Played
    followed: Followed
    bananas_moved: BananasMoved
    peeked: Peeked
    burdened: Burdened
    shed: Shed
    skipped: Skipped
    showdown: Showdown
    def __init__(self, round_started: _Optional[_Union[RoundStarted, _Mapping]] = ..., drew: _Optional[_Union[Drew, _Mapping]] = ..., played: _Optional[_Union[Played, _Mapping]] = ..., followed: _Optional[_Union[Followed, _Mapping]] = ..., bananas_moved: _Optional[_Union[BananasMoved, _Mapping]] = ..., peeked: _Optional[_Union[Peeked, _Mapping]] = ..., burdened: _Optional[_Union[Burdened, _Mapping]] = ..., shed: _Optional[_Union[Shed, _Mapping]] = ..., skipped: _Optional[_Union[Skipped, _Mapping]] = ..., showdown: _Optional[_Union[Showdown, _Mapping]] = ...) -> None: ...

class RoundStarted(_message.Message):
    __slots__ = ("round", "starter", "antes")
    ROUND_FIELD_NUMBER: _ClassVar[int]
    STARTER_FIELD_NUMBER: _ClassVar[int]
    ANTES_FIELD_NUMBER: _ClassVar[int]
    round: int
    starter: int
    antes: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, round: _Optional[int] = ..., starter: _Optional[int] = ..., antes: _Optional[_Iterable[int]] = ...) -> None: ...

class Drew(_message.Message):
    __slots__ = ("seat", "card")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    seat: int
    card: Card
    def __init__(self, seat: _Optional[int] = ..., card: _Optional[_Union[Card, _Mapping]] = ...) -> None: ...

class Played(_message.Message):
    __slots__ = ("seat", "card", "count")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    seat: int
    card: Card
    count: int
    def __init__(self, seat: _Optional[int] = ..., card: _Optional[_Union[Card, _Mapping]] = ..., count: _Optional[int] = ...) -> None: ...

class Followed(_message.Message):
    __slots__ = ("seat", "card", "count")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    seat: int
    card: Card
    count: int
    def __init__(self, seat: _Optional[int] = ..., card: _Optional[_Union[Card, _Mapping]] = ..., count: _Optional[int] = ...) -> None: ...

class BananasMoved(_message.Message):
    __slots__ = ("bananas", "pot")
    BANANAS_FIELD_NUMBER: _ClassVar[int]
    POT_FIELD_NUMBER: _ClassVar[int]
    bananas: _containers.RepeatedScalarFieldContainer[int]
    pot: int
    def __init__(self, bananas: _Optional[_Iterable[int]] = ..., pot: _Optional[int] = ...) -> None: ...

class Peeked(_message.Message):
    __slots__ = ("seat", "target", "cards")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    seat: int
    target: int
    cards: Hand
    def __init__(self, seat: _Optional[int] = ..., target: _Optional[int] = ..., cards: _Optional[_Union[Hand, _Mapping]] = ...) -> None: ...

class Burdened(_message.Message):
    __slots__ = ("seat", "card")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    seat: int
    card: Card
    def __init__(self, seat: _Optional[int] = ..., card: _Optional[_Union[Card, _Mapping]] = ...) -> None: ...

class Shed(_message.Message):
    __slots__ = ("seat", "card")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    seat: int
    card: Card
    def __init__(self, seat: _Optional[int] = ..., card: _Optional[_Union[Card, _Mapping]] = ...) -> None: ...

class Skipped(_message.Message):
    __slots__ = ("seat",)
    SEAT_FIELD_NUMBER: _ClassVar[int]
    seat: int
    def __init__(self, seat: _Optional[int] = ...) -> None: ...

class Showdown(_message.Message):
    __slots__ = ("declarer", "winner", "hands")
    DECLARER_FIELD_NUMBER: _ClassVar[int]
    WINNER_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    declarer: int
    winner: int
    hands: _containers.RepeatedCompositeFieldContainer[Hand]
    def __init__(self, declarer: _Optional[int] = ..., winner: _Optional[int] = ..., hands: _Optional[_Iterable[_Union[Hand, _Mapping]]] = ...) -> None: ...
