from arena.contest.people.teams import find_team
from arena.contest.uploads.overview import class_overview
from tests.contest.classes import enrol, hand_in


def test_students_without_a_working_bot_come_first(contest):
    enrol(contest, "name\nGecko\nHeron\nLynx\nOtter")
    hand_in(contest, "Gecko")
    hand_in(contest, "Heron", marked_late=True)
    for who in ("Gecko", "Lynx"):
        find_team(contest, who).uploads.create(number=2, state="refused")
    assert [
        (row["label"], row["version"], row["last_state"]) for row in class_overview(contest)
    ] == [
        ("Heron", None, "accepted"),
        ("Lynx", None, "refused"),
        ("Otter", None, None),
        ("Gecko", 1, "refused"),
    ]
