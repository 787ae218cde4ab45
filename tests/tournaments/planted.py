"""`planner`, with one weakness. The benchmark uses these too."""

from arena.kit.local import sample_folder

# By game and by the finding that it should give: when the bot goes wrong, and what it plays then.
WEAKNESSES = {
    "jungo": {
        ("drawn", "discard", "jungo_law"): ('move.kind == "jungo_law"', 'first(view, "discard")'),
        ("pick_up", "discard", "keep"): ('view.phase == "pick_up"', "view.legal[0]"),
        ("turn", "draw", "play"): ('move.kind == "play" and view.table', "view.legal[-1]"),
    },
    "kongkang": {
        ("turn", "draw", "follow"): ('move.kind == "follow"', "view.legal[0]"),
        ("turn", "declare", "draw"): ('move.kind == "draw" and total(view) < 20', "view.legal[-1]"),
        ("drawn", "play", "play"): ('view.phase == "drawn" and view.turn % 2', "view.legal[0]"),
    },
}
_CHANGE = """

def first(view, kind):
    return next(move for move in view.legal if move.kind == kind)

def total(view):
    return sum(card.worth for card in view.hand)

def act(view, planner=act):
    move = planner(view)
    return {instead} if {when} else move
"""


def changed_planner(game, when, instead):
    source = (sample_folder(game, "planner") / "bot.py").read_text()
    return source + _CHANGE.format(when=when, instead=instead)
