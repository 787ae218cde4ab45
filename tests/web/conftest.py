import pytest

from tests.browsers import open_browser
from tests.support import SHORT_GAMES, Arena
from tests.web.examples import EMAIL, ENTRANTS, FAULTY, FORMULA, HOARDER, LONG, TITLE


@pytest.fixture(scope="package")
def played(tmp_path_factory):
    """A store with a tournament of each game, and its report in a folder named for the game."""
    arena = Arena(tmp_path_factory.mktemp("web"), "none")
    for number, (name, source) in enumerate(ENTRANTS.items()):
        file = arena.write(f"entrant{number}.py", source)
        arena("submit", "jungo", file, "--name", name, "--owner", f"{number}{EMAIL}", *SHORT_GAMES)
    for game, bots in {
        "jungo": [
            *ENTRANTS,
            arena.write(f"{FORMULA}.py", FAULTY),
            arena.write(f"{LONG}.py", HOARDER),
        ],
        "kongkang": ["sample:planner", "sample:greedy", arena.write("otter.py", FAULTY)],
    }.items():
        arena("tournament", game, *bots, "--deals", 4, "--seed", 1, "--name", game, "--jobs", 1)
        arena("report", game, game, "--replay", 1, "--replay", 2, "--title", TITLE)
    return arena


@pytest.fixture(scope="package")
def browser():
    yield from open_browser()


@pytest.fixture
def clock(page):
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    return page.clock
