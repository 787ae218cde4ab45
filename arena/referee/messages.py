"""Write the referee's messages, and read a bot's, which may contain anything."""

from collections.abc import Sequence
from dataclasses import asdict

from google.protobuf.message import DecodeError

from arena.core.game import Game
from arena.core.options import Options
from arena.protocol.envelope import Fault, FaultKind, encode_settings
from arena.protocol.v1 import referee_pb2 as wire
from arena.referee.settings import MatchSettings
from arena.referee.values import MatchBot


class FatalFault(Exception):
    """A fault that removes a bot from its match."""

    def __init__(self, text: str, kind: FaultKind = FaultKind.PROTOCOL, from_bot: bool = False):
        self.fault = Fault(kind, text, from_bot)


def welcome(game: Game, options: Options, settings: MatchSettings, bot: MatchBot) -> bytes:
    message = wire.Welcome(
        game=game.name,
        rules_version=game.rules_version,
        options=encode_settings(vars(options)),
        seats=settings.seats,
        limits=wire.Limits(**asdict(settings.limits)),
        random_seed=bot.random_seed,
        params=encode_settings(bot.files.params),
    )
    return wire.RefereeMessage(welcome=message).SerializeToString(deterministic=True)


def read_ready(data: bytes) -> None:
    message = _parse(data)
    if message.HasField("failed"):
        fault = Fault.reported(message.failed)
        kind = fault.kind if fault.kind is FaultKind.MEMORY else FaultKind.STARTUP
        raise FatalFault(fault.text, kind, from_bot=True)
    if not message.HasField("ready"):
        raise FatalFault("The bot's first message must be Ready.")


def read_answers(
    data: bytes, number: int, move_counts: Sequence[int]
) -> tuple[list[int | Fault], wire.Answers]:
    """A move's index or a fault for each turn of batch `number`, and the whole message."""
    message = _parse(data)
    if not message.HasField("answers"):
        raise FatalFault("The bot must reply to each Batch with Answers.")
    answers = message.answers
    if answers.batch != number:
        raise FatalFault(f"The bot answered batch {answers.batch}, but was sent batch {number}.")
    if len(answers.answers) != len(move_counts):
        raise FatalFault(
            f"The bot gave {len(answers.answers)} answers to {len(move_counts)} turns."
        )
    # A repeated field is much quicker to slice than to iterate.
    return list(map(_read_answer, answers.answers[:], move_counts)), answers


def _read_answer(answer: wire.Answer, move_count: int) -> int | Fault:
    index = answer.move
    if not index and not answer.HasField("move"):
        if answer.HasField("fault"):
            return Fault.reported(answer.fault)
        return Fault(FaultKind.ILLEGAL, "The bot's answer has no move and no fault.")
    if index >= move_count:
        return Fault(
            FaultKind.ILLEGAL, f"The bot chose move {index}. Choose from 0 to {move_count - 1}."
        )
    return index


def _parse(data: bytes) -> wire.BotMessage:
    try:
        return wire.BotMessage.FromString(data)
    except DecodeError:
        raise FatalFault("The bot sent data that is not a BotMessage.") from None
