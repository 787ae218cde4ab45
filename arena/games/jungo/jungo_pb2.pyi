from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Card(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CARD_UNSPECIFIED: _ClassVar[Card]
    ONE: _ClassVar[Card]
    TWO: _ClassVar[Card]
    THREE: _ClassVar[Card]
    FOUR: _ClassVar[Card]
    FIVE: _ClassVar[Card]
    SIX: _ClassVar[Card]
    SEVEN: _ClassVar[Card]
    EIGHT: _ClassVar[Card]
    ONE_TWO: _ClassVar[Card]
    THREE_FOUR: _ClassVar[Card]
    FIVE_SIX: _ClassVar[Card]
    SEVEN_EIGHT: _ClassVar[Card]
CARD_UNSPECIFIED: Card
ONE: Card
TWO: Card
THREE: Card
FOUR: Card
FIVE: Card
SIX: Card
SEVEN: Card
EIGHT: Card
ONE_TWO: Card
THREE_FOUR: Card
FIVE_SIX: Card
SEVEN_EIGHT: Card

class View(_message.Message):
    __slots__ = ("seat", "turn", "phase", "hand", "hand_sizes", "table", "holding", "draw_pile", "discards", "wins")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    HAND_SIZES_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    HOLDING_FIELD_NUMBER: _ClassVar[int]
    DRAW_PILE_FIELD_NUMBER: _ClassVar[int]
    DISCARDS_FIELD_NUMBER: _ClassVar[int]
    WINS_FIELD_NUMBER: _ClassVar[int]
    seat: int
    turn: int
    phase: str
    hand: _containers.RepeatedScalarFieldContainer[Card]
    hand_sizes: _containers.RepeatedScalarFieldContainer[int]
    table: Combination
    holding: _containers.RepeatedScalarFieldContainer[Card]
    draw_pile: int
    discards: _containers.RepeatedScalarFieldContainer[Card]
    wins: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, seat: _Optional[int] = ..., turn: _Optional[int] = ..., phase: _Optional[str] = ..., hand: _Optional[_Iterable[_Union[Card, str]]] = ..., hand_sizes: _Optional[_Iterable[int]] = ..., table: _Optional[_Union[Combination, _Mapping]] = ..., holding: _Optional[_Iterable[_Union[Card, str]]] = ..., draw_pile: _Optional[int] = ..., discards: _Optional[_Iterable[_Union[Card, str]]] = ..., wins: _Optional[_Iterable[int]] = ...) -> None: ...

class Combination(_message.Message):
    __slots__ = ("count", "value", "cards", "owner")
    COUNT_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    OWNER_FIELD_NUMBER: _ClassVar[int]
    count: int
    value: int
    cards: _containers.RepeatedScalarFieldContainer[Card]
    owner: int
    def __init__(self, count: _Optional[int] = ..., value: _Optional[int] = ..., cards: _Optional[_Iterable[_Union[Card, str]]] = ..., owner: _Optional[int] = ...) -> None: ...

class Move(_message.Message):
    __slots__ = ("play", "draw", "jungo_law", "discard", "keep")
    PLAY_FIELD_NUMBER: _ClassVar[int]
    DRAW_FIELD_NUMBER: _ClassVar[int]
    PASS_FIELD_NUMBER: _ClassVar[int]
    JUNGO_LAW_FIELD_NUMBER: _ClassVar[int]
    DISCARD_FIELD_NUMBER: _ClassVar[int]
    KEEP_FIELD_NUMBER: _ClassVar[int]
    play: Play
    draw: Draw
    jungo_law: JungoLaw
    discard: Discard
    keep: Keep
    def __init__(self, play: _Optional[_Union[Play, _Mapping]] = ..., draw: _Optional[_Union[Draw, _Mapping]] = ..., jungo_law: _Optional[_Union[JungoLaw, _Mapping]] = ..., discard: _Optional[_Union[Discard, _Mapping]] = ..., keep: _Optional[_Union[Keep, _Mapping]] = ..., **kwargs) -> None: ...

class Play(_message.Message):
    __slots__ = ("start", "count", "value")
    START_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    start: int
    count: int
    value: int
    def __init__(self, start: _Optional[int] = ..., count: _Optional[int] = ..., value: _Optional[int] = ...) -> None: ...

class Draw(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Pass(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class JungoLaw(_message.Message):
    __slots__ = ("start", "count", "value")
    START_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    start: int
    count: int
    value: int
    def __init__(self, start: _Optional[int] = ..., count: _Optional[int] = ..., value: _Optional[int] = ...) -> None: ...

class Discard(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Keep(_message.Message):
    __slots__ = ("position",)
    POSITION_FIELD_NUMBER: _ClassVar[int]
    position: int
    def __init__(self, position: _Optional[int] = ...) -> None: ...

class Event(_message.Message):
    __slots__ = ("played", "drew", "kept", "discarded", "passed", "cleared", "reshuffled", "game_ended")
    PLAYED_FIELD_NUMBER: _ClassVar[int]
    DREW_FIELD_NUMBER: _ClassVar[int]
    KEPT_FIELD_NUMBER: _ClassVar[int]
    DISCARDED_FIELD_NUMBER: _ClassVar[int]
    PASSED_FIELD_NUMBER: _ClassVar[int]
    CLEARED_FIELD_NUMBER: _ClassVar[int]
    RESHUFFLED_FIELD_NUMBER: _ClassVar[int]
    GAME_ENDED_FIELD_NUMBER: _ClassVar[int]
    played: Played
    drew: Drew
    kept: Kept
    discarded: Discarded
    passed: Passed
    cleared: Cleared
    reshuffled: Reshuffled
    game_ended: GameEnded
    def __init__(self, played: _Optional[_Union[Played, _Mapping]] = ..., drew: _Optional[_Union[Drew, _Mapping]] = ..., kept: _Optional[_Union[Kept, _Mapping]] = ..., discarded: _Optional[_Union[Discarded, _Mapping]] = ..., passed: _Optional[_Union[Passed, _Mapping]] = ..., cleared: _Optional[_Union[Cleared, _Mapping]] = ..., reshuffled: _Optional[_Union[Reshuffled, _Mapping]] = ..., game_ended: _Optional[_Union[GameEnded, _Mapping]] = ...) -> None: ...

class Played(_message.Message):
    __slots__ = ("seat", "cards", "value", "law")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    LAW_FIELD_NUMBER: _ClassVar[int]
    seat: int
    cards: _containers.RepeatedScalarFieldContainer[Card]
    value: int
    law: bool
    def __init__(self, seat: _Optional[int] = ..., cards: _Optional[_Iterable[_Union[Card, str]]] = ..., value: _Optional[int] = ..., law: bool = ...) -> None: ...

class Drew(_message.Message):
    __slots__ = ("seat", "card")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    seat: int
    card: Card
    def __init__(self, seat: _Optional[int] = ..., card: _Optional[_Union[Card, str]] = ...) -> None: ...

class Kept(_message.Message):
    __slots__ = ("seat", "cards")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    seat: int
    cards: _containers.RepeatedScalarFieldContainer[Card]
    def __init__(self, seat: _Optional[int] = ..., cards: _Optional[_Iterable[_Union[Card, str]]] = ...) -> None: ...

class Discarded(_message.Message):
    __slots__ = ("seat", "cards")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    seat: int
    cards: _containers.RepeatedScalarFieldContainer[Card]
    def __init__(self, seat: _Optional[int] = ..., cards: _Optional[_Iterable[_Union[Card, str]]] = ...) -> None: ...

class Passed(_message.Message):
    __slots__ = ("seat",)
    SEAT_FIELD_NUMBER: _ClassVar[int]
    seat: int
    def __init__(self, seat: _Optional[int] = ...) -> None: ...

class Cleared(_message.Message):
    __slots__ = ("cards",)
    CARDS_FIELD_NUMBER: _ClassVar[int]
    cards: _containers.RepeatedScalarFieldContainer[Card]
    def __init__(self, cards: _Optional[_Iterable[_Union[Card, str]]] = ...) -> None: ...

class Reshuffled(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class GameEnded(_message.Message):
    __slots__ = ("winners",)
    WINNERS_FIELD_NUMBER: _ClassVar[int]
    winners: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, winners: _Optional[_Iterable[int]] = ...) -> None: ...
