"""Write the referee's messages, and read a bot's, which may hold anything."""

from collections.abc import Sequence
from dataclasses import asdict

from google.protobuf.message import DecodeError

from arena.core.game import Game
from arena.core.options import Options
from arena.protocol.envelope import Fault, FaultKind, encode_settings
from arena.protocol.v1 import referee_pb2 as wire
from arena.referee.settings import MatchSettings
from arena.referee.values import MatchBot


class Dismissed(Exception):
    """A fault that ends a bot's match."""

    def __init__(self, kind: FaultKind, text: str, from_bot: bool = False) -> None:
        self.fault = Fault(kind, text, from_bot)


def welcome(game: Game, options: Options, settings: MatchSettings, bot: MatchBot) -> bytes:
    message = wire.Welcome(
        game=game.name,
        rules_version=game.rules_version,
        options=encode_settings(options),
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
        raise Dismissed(kind, fault.text, from_bot=True)
    if not message.HasField("ready"):
        raise Dismissed(FaultKind.PROTOCOL, "The bot's first message must be Ready.")


def read_answers(
    data: bytes, number: int, move_counts: Sequence[int]
) -> tuple[list[int | Fault], int]:
    """A move's index or a fault for each turn of batch `number`, and the ending errors."""
    message = _parse(data)
    if not message.HasField("answers"):
        raise Dismissed(FaultKind.PROTOCOL, "The bot must reply to each Batch with Answers.")
    answers = message.answers
    if answers.batch != number:
        raise Dismissed(
            FaultKind.PROTOCOL,
            f"The bot answered batch {answers.batch} when it was asked batch {number}.",
        )
    if len(answers.answers) != len(move_counts):
        raise Dismissed(
            FaultKind.PROTOCOL,
            f"The bot gave {len(answers.answers)} answers to {len(move_counts)} turns.",
        )
    return list(map(_read_answer, answers.answers, move_counts)), answers.ending_errors


def _read_answer(answer: wire.Answer, move_count: int) -> int | Fault:
    index = answer.move
    if not index and not answer.HasField("move"):
        if answer.HasField("fault"):
            return Fault.reported(answer.fault)
        return Fault(FaultKind.ILLEGAL, "The bot's answer held neither a move nor a fault.")
    if index >= move_count:
        return Fault(
            FaultKind.ILLEGAL, f"The bot chose move {index}. Choose from 0 to {move_count - 1}."
        )
    return index


def _parse(data: bytes) -> wire.BotMessage:
    try:
        return wire.BotMessage.FromString(data)
    except DecodeError:
        raise Dismissed(FaultKind.PROTOCOL, "The bot sent what is not a BotMessage.") from None
