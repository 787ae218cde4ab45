"""One seeded tournament of each game: its results, its wire, and every command that shows it."""

import json
from dataclasses import dataclass

import pytest

from tests.compatibility.holding import (
    DATA,
    LEADERBOARD,
    LIMITS,
    RATINGS_COLUMNS,
    Each,
    checksum,
    csv_rows,
    files_in,
    holds,
    reports_in,
)

RAW, DICE = "raw:a=2,b=true,c=0.5,d=x", "dice:slip=3"
# Jungo's games must be long enough for a reshuffle.
FIELDS = {"jungo": ("sample:random", "max_turns=150"), "kongkang": ("sample:greedy", "bananas=7")}
RELEASED = json.loads((DATA / "tournaments.json").read_text("utf-8"))

JUNGO_CARD = {"values": Each(int)}
KONGKANG_CARD = {"worth": int, "special": str | None}
# The fields of every move and event in `replay --json`, by kind.
KINDS = {
    "jungo": {
        "play": {"start": int, "count": int, "value": int},
        "draw": {},
        "jungo_law": {"start": int, "count": int, "value": int},
        "discard": {},
        "keep": {"position": int},
        "played": {"seat": int, "cards": Each(JUNGO_CARD), "value": int, "law": bool},
        "drew": {"seat": int, "card": JUNGO_CARD},
        "kept": {"seat": int, "cards": Each(JUNGO_CARD)},
        "discarded": {"seat": int, "cards": Each(JUNGO_CARD)},
        "cleared": {"cards": Each(JUNGO_CARD)},
        "reshuffled": {},
        "game_ended": {"winners": Each(int)},
    },
    "kongkang": {
        "draw": {},
        "follow": {"count": int},
        "declare": {},
        "play": {"card": KONGKANG_CARD, "count": int},
        "round_started": {"round": int, "starter": int, "antes": [int] * 3},
        "drew": {"seat": int, "card": KONGKANG_CARD},
        "played": {"seat": int, "card": KONGKANG_CARD, "count": int},
        "followed": {"seat": int, "card": KONGKANG_CARD, "count": int},
        "bananas_moved": {"bananas": [int] * 3, "pot": int},
        "peeked": {"seat": int, "target": int, "cards": list},
        "burdened": {"seat": int, "card": KONGKANG_CARD},
        "shed": {"seat": int, "card": KONGKANG_CARD},
        "skipped": {"seat": int},
        "showdown": {"declarer": int, "winner": int, "hands": [list] * 3},
    },
}


@dataclass
class Played:
    """The tournament has its game's name."""

    game: str
    printed: dict
    records: list
    released: dict


@pytest.fixture(scope="module", params=["jungo", "kongkang"])
def played(request, trusting, raw_bot):
    game = request.param
    sample, option = FIELDS[game]
    bots = raw_bot.with_name(RAW), DATA / "dice.py:slip=3", sample
    flags = "--name", game, "--seed", 7, "--deals", 6, "--jobs", 1, "--option", option
    printed = trusting.json("tournament", game, *bots, *flags)
    records = list(map(json.loads, trusting("export", game).stdout.splitlines()))
    return Played(game, printed, records, RELEASED[game])


def test_the_leaderboard(trusting, played):
    again = [trusting.json(command, played.game) for command in ("ratings", "resume")]
    for board in played.printed, *again:
        holds(board, LEADERBOARD)
        holds(board, played.released["leaderboard"])
    online = trusting.json("ratings", played.game, "--method", "online")
    holds(online, LEADERBOARD | played.released["online"])


def test_the_leaderboard_as_csv(trusting, played):
    text = trusting("ratings", played.game, "--csv").stdout
    holds(csv_rows(text, RATINGS_COLUMNS)[0], played.released["csv"])


def test_the_export(played):
    holds(played.records[0], played.released["first game"])
    keys = "id", "table", "rotation", "deal", "bots", "moves", "places", "points"
    games = [[record[key] for key in keys] for record in played.records]
    assert checksum(games) == played.released["all games"]
    faults = [fault for record in played.records for fault in record["faults"]]
    holds(faults, Each({"seat": int, "move": int, "kind": "error", "text": str}))


def test_replays(trusting, played):
    kinds, met = KINDS[played.game], set()
    for record in played.records:
        replay = trusting.json("replay", record["id"])
        holds(replay, record | {"seat": None})
        deal, *steps = replay["steps"]
        hand = Each(JUNGO_CARD if played.game == "jungo" else KONGKANG_CARD)
        holds(deal, {"seat": None, "move": None, "events": list, "hands": [hand] * 3})
        step = {"seat": int, "move": dict, "events": list, "hands": [list] * 3}
        holds(steps, [step] * len(record["moves"]))
        for one in (one for step in steps for one in [step["move"], *step["events"]]):
            holds(one, kinds.get(one["kind"], {}))
            met.add(one["kind"])
        if met >= kinds.keys():
            break
    assert met >= kinds.keys()

    own = trusting.json("replay", f"{played.game}:1", "--seat", 1)
    holds(
        own, {"seat": 1, "deal": None, "moves": None, "steps": Each({"hands": [None, list, None]})}
    )


def test_faults_and_logs(trusting, played):
    games = played.released["faults"]
    released = {"faults": [{"bot": DICE, "kind": "error", "text": str, "games": games, "log": str}]}
    holds(trusting.json("faults", played.game), released)
    holds(trusting.json("faults", played.game, DICE), released)
    number = games[0]["replay"].partition(":")[2]
    assert trusting("logs", played.game, DICE, "--game", number).stdout.count("on a banana") == 1


def test_a_bot_with_the_releases_stubs_is_told_the_same(trusting, played):
    reports = reports_in(trusting("logs", played.game, RAW).stdout)
    params = {"a": {"number": "2"}, "b": {"flag": True}, "c": {"real": 0.5}, "d": {"text": "x"}}
    welcome = {"game": played.game, "rules_version": 1, "seats": 3, "limits": LIMITS}
    welcome |= {"params": params, "random_seed": str, "options": played.released["welcome"]}
    holds([one["welcome"] for one in reports if "welcome" in one], [welcome] * 3)

    games = [one for one in reports if "checksum" in one]
    assert {kind for game in games for kind in game["kinds"]} >= KINDS[played.game].keys()
    assert checksum(sorted(game["checksum"] for game in games)) == played.released["wire"]
    assert [row["faults"] for row in played.printed["standings"] if row["bot"] == RAW] == [{}]


def test_the_pages(trusting, played, tmp_path):
    trusting("report", played.game, tmp_path / "pages", "--replay", 12, "--title", "Otter cup")
    pages = "index head-to-head replays projector bots/1 bots/2 bots/3 replays/12"
    released = {".arena-report", "leaderboard.csv", *(f"{page}.html" for page in pages.split())}
    assert files_in(tmp_path / "pages") >= released
    assert "Otter cup" in (tmp_path / "pages/index.html").read_text("utf-8")
    assert csv_rows((tmp_path / "pages/leaderboard.csv").read_text("utf-8"), RATINGS_COLUMNS)

    page = tmp_path / "game.html"
    trusting("save-replay", played.released["faults"][0]["replay"], page, "--fault-text")
    assert "LookupError" in page.read_text("utf-8")


def test_a_capture_is_named_for_its_game_and_move(trusting, played):
    trusting("capture", f"{played.game}:2", DATA / "dice.py", "--move", 5)
    assert (trusting.folder / f"test_{played.game}_2_move_5.py").is_file()
