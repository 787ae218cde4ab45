"""Find bots that differ only in names, comments and layout. It is a hint, not proof."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from pathlib import Path

from arena.bots.listing import list_file, read_text
from arena.bots.samples import sample_names
from arena.bots.starters import starter_source
from arena.contest.judging.stored import judge_teams
from arena.contest.people.teams import active_teams, team_label
from arena.contest.similarity.code_tokens import tokens_of
from arena.files import files_in
from arena.kit.local import sample_folder
from arena.runtime.languages import CODE_SUFFIXES, LANGUAGES, Language, is_test, language_of
from arena.store import models
from arena.store.files import stored_folder

# Code is compared as the set of its runs of this many tokens, so moving a function hides nothing.
_RUN = 6
_SIMILAR = 0.75
# Two bots with fewer runs of their own than this can be similar by accident.
_LEAST_RUNS = 20
_MOST_CHARACTERS = 200_000
# Real code of that length takes about a second.
_MOST_SECONDS = 5
# Other people's libraries, which many may submit.
_LIBRARIES = {"json.hpp", "json_fwd.hpp"}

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
        f"sample:{name}": _runs_in(sample_folder(contest.game, name))
        for name in sample_names(contest.game, slow=True)
    }
    starters = [_runs([(starter_source(contest.game, one), one)]) for one in LANGUAGES]
    bots = []
    for each, judged in judge_teams(contest, active_teams(contest)).items():
        accepted = [one for one in judged.history.versions if one.source_id]
        if upload := judged.version or next(reversed(accepted), None):
            bots.append((team_label(each), _runs_in(stored_folder(upload.source_id or ""))))

    found = []
    for team, runs in bots:
        shares = {name: _overlap(runs, other) for name, other in given.items()}
        # Everybody is meant to build on the starter, so it matters only if little was added.
        shares["the starter"] = max(
            round(len(runs & starter) / max(len(runs), len(starter), 1), 2) for starter in starters
        )
        if shares[closest := max(shares, key=shares.__getitem__)] >= _SIMILAR:
            found.append(Similarity(team, closest, shares[closest]))
    # What everybody was given says nothing of who worked with whom.
    own = [(team, runs.difference(*starters, *given.values())) for team, runs in bots]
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


@lru_cache(256)
def _runs_in(folder: Path) -> Runs:
    """Kept, because a stored bot never changes, and lexers are slow."""
    return _runs(_sources(folder))


def _sources(folder: Path) -> Iterator[tuple[str, Language]]:
    left = _MOST_CHARACTERS
    code = [path for _, path in files_in(folder) if path.suffix.lower() in CODE_SUFFIXES]
    # By language, so that scripts among a Python bot's data cannot crowd out its code.
    for path in sorted(code, key=lambda path: LANGUAGES.index(language_of(path))):
        if left > 0 and not is_test(path) and path.name not in _LIBRARIES:
            yield (text := read_text(list_file(path), left)), language_of(path)
            left -= len(text)


def _runs(sources: Iterable[tuple[str, Language]]) -> Runs:
    until = time.thread_time() + _MOST_SECONDS
    tokens = [token for source in sources for token in tokens_of(*source, until)]
    return frozenset(zip(*(tokens[start:] for start in range(_RUN)), strict=False))
