"""Find bots that differ only in names, comments and layout. It is a hint, not proof."""

import contextlib
import io
import keyword
import re
import tokenize
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from arena.bots.listing import list_file, read_text
from arena.bots.samples import sample_names
from arena.contest.deadlines import counting_upload
from arena.contest.people.teams import active_teams, team_label
from arena.kit.local import sample_folder
from arena.scaffold.starter import starter_files
from arena.store import models
from arena.store.files import stored_folder

# Code is compared as the set of its runs of this many tokens, so moving a function hides nothing.
_RUN = 6
_SIMILAR = 0.75
# Two bots with fewer runs of their own than this can be similar by accident.
_LEAST_RUNS = 20
_MOST_CHARACTERS = 200_000

Runs = frozenset[tuple[str, ...]]


@dataclass(frozen=True)
class Similarity:
    team: str
    # Another team, a sample or the starter.
    like: str
    # From 0 to 1.
    share: float


def find_similar(contest: models.Contest) -> list[Similarity]:
    given = {
        f"sample:{name}": _runs(_sources(sample_folder(contest.game, name)))
        for name in sample_names(contest.game, slow=True)
    }
    starter = _runs([starter_files(contest.game)["bot.py"]])
    bots = []
    for each in active_teams(contest):
        accepted = [upload for upload in each.uploads.all() if upload.is_accepted]
        if upload := counting_upload(each) or next(reversed(accepted), None):
            bots.append((team_label(each), _runs(_sources(stored_folder(upload.source_id or "")))))

    found = []
    for team, runs in bots:
        shares = {name: _overlap(runs, other) for name, other in given.items()}
        # Everybody is meant to build on the starter, so it matters only if little was added.
        shares["the starter"] = round(len(runs & starter) / max(len(runs), len(starter), 1), 2)
        if shares[closest := max(shares, key=shares.__getitem__)] >= _SIMILAR:
            found.append(Similarity(team, closest, shares[closest]))
    # What everybody was given says nothing of who worked with whom.
    own = [(team, runs.difference(starter, *given.values())) for team, runs in bots]
    for (team, runs), (other, theirs) in combinations(own, 2):
        if (
            min(len(runs), len(theirs)) >= _LEAST_RUNS
            and (share := _overlap(runs, theirs)) >= _SIMILAR
        ):
            found.append(Similarity(team, other, share))
    return sorted(found, key=lambda similarity: -similarity.share)


def _overlap(one: Runs, other: Runs) -> float:
    """Of the shorter, so that padding hides nothing; a scrap counts as longer than it is."""
    sizes = sorted([len(one), len(other)])
    return round(len(one & other) / max(sizes[0], min(sizes[1], 4 * _LEAST_RUNS), 1), 2)


def _sources(folder: Path) -> Iterator[str]:
    left = _MOST_CHARACTERS
    for path in sorted(folder.rglob("*.[pP][yY]")):
        if path.is_file() and not path.name.startswith("test_"):
            yield (text := read_text(list_file(path), left))
            left -= len(text)


def _runs(sources: Iterable[str]) -> Runs:
    tokens = [token for source in sources for token in _tokens(source)]
    return frozenset(zip(*(tokens[start:] for start in range(_RUN)), strict=False))


def _tokens(source: str) -> list[str]:
    kept, line_start = [""], True
    own = set(re.findall(r"(?:\bdef |\bself\.)(\w+)", source))
    with contextlib.suppress(tokenize.TokenError, SyntaxError, ValueError):
        for kind, text, *_ in tokenize.generate_tokens(io.StringIO(source).readline):
            if kind == tokenize.NAME:
                # A copier cannot rename Arena's attributes, or Python's.
                fixed = keyword.iskeyword(text) or (kept[-1] == "." and text not in own)
                kept.append(text if fixed else "name")
            elif kind == tokenize.NUMBER:
                kept.append("number")
            elif kind == tokenize.OP or (kind == tokenize.STRING and not line_start):
                kept.append(re.sub("['\"]", "", text))
            if kind not in (tokenize.COMMENT, tokenize.NL, tokenize.INDENT, tokenize.DEDENT):
                line_start = kind == tokenize.NEWLINE
    return [token for token in kept if token not in ("", ",")]
