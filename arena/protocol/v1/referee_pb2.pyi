from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class RefereeMessage(_message.Message):
    __slots__ = ("welcome", "batch")
    WELCOME_FIELD_NUMBER: _ClassVar[int]
    BATCH_FIELD_NUMBER: _ClassVar[int]
    welcome: Welcome
    batch: Batch
    def __init__(self, welcome: _Optional[_Union[Welcome, _Mapping]] = ..., batch: _Optional[_Union[Batch, _Mapping]] = ...) -> None: ...

class BotMessage(_message.Message):
    __slots__ = ("ready", "answers", "failed")
    READY_FIELD_NUMBER: _ClassVar[int]
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    FAILED_FIELD_NUMBER: _ClassVar[int]
    ready: Ready
    answers: Answers
    failed: Fault
    def __init__(self, ready: _Optional[_Union[Ready, _Mapping]] = ..., answers: _Optional[_Union[Answers, _Mapping]] = ..., failed: _Optional[_Union[Fault, _Mapping]] = ...) -> None: ...

class Welcome(_message.Message):
    __slots__ = ("game", "rules_version", "options", "seats", "limits", "random_seed", "params")
    class OptionsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: OptionValue
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[OptionValue, _Mapping]] = ...) -> None: ...
    class ParamsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: OptionValue
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[OptionValue, _Mapping]] = ...) -> None: ...
    GAME_FIELD_NUMBER: _ClassVar[int]
    RULES_VERSION_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    RANDOM_SEED_FIELD_NUMBER: _ClassVar[int]
    PARAMS_FIELD_NUMBER: _ClassVar[int]
    game: str
    rules_version: int
    options: _containers.MessageMap[str, OptionValue]
    seats: int
    limits: Limits
    random_seed: bytes
    params: _containers.MessageMap[str, OptionValue]
    def __init__(self, game: _Optional[str] = ..., rules_version: _Optional[int] = ..., options: _Optional[_Mapping[str, OptionValue]] = ..., seats: _Optional[int] = ..., limits: _Optional[_Union[Limits, _Mapping]] = ..., random_seed: _Optional[bytes] = ..., params: _Optional[_Mapping[str, OptionValue]] = ...) -> None: ...

class OptionValue(_message.Message):
    __slots__ = ("flag", "number", "text", "real")
    FLAG_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    REAL_FIELD_NUMBER: _ClassVar[int]
    flag: bool
    number: int
    text: str
    real: float
    def __init__(self, flag: bool = ..., number: _Optional[int] = ..., text: _Optional[str] = ..., real: _Optional[float] = ...) -> None: ...

class Limits(_message.Message):
    __slots__ = ("move_ms", "reserve_ms", "startup_ms", "memory_mb", "processes", "disk_mb", "output_mb")
    MOVE_MS_FIELD_NUMBER: _ClassVar[int]
    RESERVE_MS_FIELD_NUMBER: _ClassVar[int]
    STARTUP_MS_FIELD_NUMBER: _ClassVar[int]
    MEMORY_MB_FIELD_NUMBER: _ClassVar[int]
    PROCESSES_FIELD_NUMBER: _ClassVar[int]
    DISK_MB_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_MB_FIELD_NUMBER: _ClassVar[int]
    move_ms: int
    reserve_ms: int
    startup_ms: int
    memory_mb: int
    processes: int
    disk_mb: int
    output_mb: int
    def __init__(self, move_ms: _Optional[int] = ..., reserve_ms: _Optional[int] = ..., startup_ms: _Optional[int] = ..., memory_mb: _Optional[int] = ..., processes: _Optional[int] = ..., disk_mb: _Optional[int] = ..., output_mb: _Optional[int] = ...) -> None: ...

class Ready(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Batch(_message.Message):
    __slots__ = ("number", "turns", "endings", "reserve_ms")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    TURNS_FIELD_NUMBER: _ClassVar[int]
    ENDINGS_FIELD_NUMBER: _ClassVar[int]
    RESERVE_MS_FIELD_NUMBER: _ClassVar[int]
    number: int
    turns: _containers.RepeatedCompositeFieldContainer[Turn]
    endings: _containers.RepeatedCompositeFieldContainer[Ending]
    reserve_ms: int
    def __init__(self, number: _Optional[int] = ..., turns: _Optional[_Iterable[_Union[Turn, _Mapping]]] = ..., endings: _Optional[_Iterable[_Union[Ending, _Mapping]]] = ..., reserve_ms: _Optional[int] = ...) -> None: ...

class Turn(_message.Message):
    __slots__ = ("game", "seat", "view", "events", "legal", "move", "played")
    GAME_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    LEGAL_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_NUMBER: _ClassVar[int]
    PLAYED_FIELD_NUMBER: _ClassVar[int]
    game: int
    seat: int
    view: bytes
    events: _containers.RepeatedScalarFieldContainer[bytes]
    legal: _containers.RepeatedScalarFieldContainer[bytes]
    move: int
    played: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, game: _Optional[int] = ..., seat: _Optional[int] = ..., view: _Optional[bytes] = ..., events: _Optional[_Iterable[bytes]] = ..., legal: _Optional[_Iterable[bytes]] = ..., move: _Optional[int] = ..., played: _Optional[_Iterable[int]] = ...) -> None: ...

class Ending(_message.Message):
    __slots__ = ("game", "seat", "view", "events", "places", "points", "reason")
    GAME_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    PLACES_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    game: int
    seat: int
    view: bytes
    events: _containers.RepeatedScalarFieldContainer[bytes]
    places: _containers.RepeatedScalarFieldContainer[int]
    points: _containers.RepeatedScalarFieldContainer[float]
    reason: str
    def __init__(self, game: _Optional[int] = ..., seat: _Optional[int] = ..., view: _Optional[bytes] = ..., events: _Optional[_Iterable[bytes]] = ..., places: _Optional[_Iterable[int]] = ..., points: _Optional[_Iterable[float]] = ..., reason: _Optional[str] = ...) -> None: ...

class Answers(_message.Message):
    __slots__ = ("batch", "answers", "ending_errors", "unread_params")
    BATCH_FIELD_NUMBER: _ClassVar[int]
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    ENDING_ERRORS_FIELD_NUMBER: _ClassVar[int]
    UNREAD_PARAMS_FIELD_NUMBER: _ClassVar[int]
    batch: int
    answers: _containers.RepeatedCompositeFieldContainer[Answer]
    ending_errors: int
    unread_params: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, batch: _Optional[int] = ..., answers: _Optional[_Iterable[_Union[Answer, _Mapping]]] = ..., ending_errors: _Optional[int] = ..., unread_params: _Optional[_Iterable[str]] = ...) -> None: ...

class Answer(_message.Message):
    __slots__ = ("move", "fault")
    MOVE_FIELD_NUMBER: _ClassVar[int]
    FAULT_FIELD_NUMBER: _ClassVar[int]
    move: int
    fault: Fault
    def __init__(self, move: _Optional[int] = ..., fault: _Optional[_Union[Fault, _Mapping]] = ...) -> None: ...

class Fault(_message.Message):
    __slots__ = ("kind", "text")
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        KIND_UNSPECIFIED: _ClassVar[Fault.Kind]
        STARTUP: _ClassVar[Fault.Kind]
        CRASH: _ClassVar[Fault.Kind]
        ERROR: _ClassVar[Fault.Kind]
        ILLEGAL: _ClassVar[Fault.Kind]
        TIMEOUT: _ClassVar[Fault.Kind]
        MEMORY: _ClassVar[Fault.Kind]
        PROTOCOL: _ClassVar[Fault.Kind]
    KIND_UNSPECIFIED: Fault.Kind
    STARTUP: Fault.Kind
    CRASH: Fault.Kind
    ERROR: Fault.Kind
    ILLEGAL: Fault.Kind
    TIMEOUT: Fault.Kind
    MEMORY: Fault.Kind
    PROTOCOL: Fault.Kind
    KIND_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    kind: Fault.Kind
    text: str
    def __init__(self, kind: _Optional[_Union[Fault.Kind, str]] = ..., text: _Optional[str] = ...) -> None: ...
