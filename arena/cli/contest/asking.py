"""Ask a contest's questions in the terminal, or take their answers from flags."""

import contextlib
import getpass
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer
from typer import Option

from arena.cli.terminal import notice, quoted
from arena.errors import Refused, UsageError

if TYPE_CHECKING:
    from arena.contest.audit.questions import Author, Question, Unanswered
    from arena.contest.lms.class_list import ClassList

Yes = Annotated[bool, Option("--yes", help="Do not ask before changing marks or deleting.")]
Answers = Annotated[
    list[str] | None,
    Option("--answer", metavar="ANSWER", help="Answer a question in advance. May be repeated."),
]
Why = Annotated[str, Option("--reason", metavar="TEXT", help="Why, for the contest's log.")]

_Result = TypeVar("_Result")


def author_for(reason: str = "") -> "Author":
    from arena.contest.audit.questions import Author

    user = "somebody"
    # A container's user may have no name.
    with contextlib.suppress(KeyError, OSError):
        user = getpass.getuser()
    return Author(f"{user} (command line)", reason)


def asking(
    change: Callable[["Author"], _Result],
    reason: str = "",
    yes: bool = False,
    answers: list[str] | None = None,
) -> _Result:
    """Try the change until every question that it raises has an answer."""
    from dataclasses import replace

    from arena.contest.audit.questions import Unanswered

    given, unseen = list(answers or []), list[str]()
    if yes:
        given.append("yes")

    def tell(question: "Question", answer: str) -> None:
        if len(question.answers) > 1:
            unseen.append(f"{question.text} Taken as: {question.answers[answer]}.")
        unseen.extend(question.shown_details)

    author = replace(author_for(reason), answers=given, is_present=_has_terminal(), tell=tell)
    while True:
        unseen.clear()
        try:
            result = change(author)
        except Unanswered as error:
            given.append(_answer_to(error))
        else:
            for line in unseen:
                notice(line)
            return result


def open_sheet(path: Path, encoding: str | None) -> "ClassList":
    """Read a class list, a worksheet or a gradebook, and ask if its encoding is not clear."""
    from arena.contest.audit.questions import Unanswered
    from arena.contest.lms.class_list import open_class_list

    try:
        return open_class_list(path, encoding)
    except Unanswered as error:
        return open_class_list(path, _answer_to(error))


def _answer_to(error: "Unanswered") -> str:
    if not _has_terminal():
        raise UsageError(f"{error}\n{_how_to_answer(error.question)}") from None
    notice(str(error))
    return _prompt(error.question)


def _has_terminal() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty()


def prompt_for_number(question: str) -> int | None:
    """`None` if nobody answers."""
    while _has_terminal():
        notice(question)
        typed = typer.prompt(
            "Type a number, or press Enter to skip", "", show_default=False, err=True
        )
        if not (typed := typed.strip()):
            break
        if typed.isdecimal() and len(typed) < 5:
            return int(typed)
    return None


def _how_to_answer(question: "Question") -> str:
    if len(question.answers) == 1:
        return "Nothing was changed. To go ahead, add --yes."
    choices = [
        f"  --{question.option} {quoted(one)}  ({text})" for one, text in question.answers.items()
    ]
    return "\n".join(["Nothing was changed. Add one of these:", *choices])


def _prompt(question: "Question") -> str:
    answers = list(question.answers)
    if len(answers) == 1:
        if typer.confirm(f"{question.answers[answers[0]]}?", err=True):
            return answers[0]
        raise Refused("Nothing was changed.")
    for number, text in enumerate(question.answers.values(), 1):
        notice(f"  {number}. {text}")
    words = {answer.partition(":")[0]: answer for answer in answers}
    choices = words | {str(number): answer for number, answer in enumerate(answers, 1)}
    while (typed := typer.prompt("Type a number", err=True).strip()) not in choices:
        notice(f"Type a number from 1 to {len(answers)}, or press Ctrl-C to cancel.")
    return choices[typed]
