from arena.contest.admin.configure import describe_settings
from arena.contest.people.accounts import account_of, add_assistant
from arena.contest.people.roles import may_reset
from arena.contest.settings.contests import find_contest
from arena.store import models
from tests.contest.classes import (
    enrol,
    files_in,
    hand_in,
    hand_in_quitter,
    plant_scores,
    teacher,
    use_staff,
)
from tests.support import FIRST_MOVE

ROSTER = """
    ID,Name,Email,Team,GitHub
    880011,Amber Quoll,quoll@example.edu,Quollteam,quollhub
    880012,Blue Numbat,,Quollteam,
    880013,Grey Dunnart,,,
    880014,Red Bilby,,,
"""


def test_one_contest_leads_to_the_next_and_is_then_archived(arena):
    assert arena.json("list") == {"tournaments": [], "contests": []} and not arena.home.exists()
    flags = "--seats", 3, "--marking-deals", 1, "--thresholds", "0%=50", "--real-names"
    arena("contest", "create", "spring", "--game", "jungo", *flags, "--late-penalty", "5%")
    with arena.selected():
        use_staff(spring := find_contest("spring"))
        enrol(spring, ROSTER)
        best = hand_in(spring, "880011", FIRST_MOVE)
        for who in ("880013", "880014"):
            hand_in_quitter(spring, who, f"by {who}")
        account, assistant = account_of(best.student), add_assistant(spring, "vole", teacher())
        arena("contest", "set", "spring", "--deadline", "2020-01-01")
        plant_scores(find_contest("spring"))
        arena("contest", "final", "spring", "--deals", 1, "--jobs", 1)
        arena("contest", "disqualify", "spring", "880014", "--reason", "Copied from Dunnart")

        arena("contest", "create", "summer", "--from", "spring", "--with-class")
        summer = find_contest("summer")
        spring.refresh_from_db()
        assert describe_settings(summer) == describe_settings(spring) | {"Deadline": "none"}
        assert summer.marking_secret != spring.marking_secret
        fields = "student_id", "email", "github", "team__name", "account"
        assert [*summer.students.values_list(*fields)] == [*spring.students.values_list(*fields)]
        assert not summer.teams.exclude(disqualified="").exists()
        assert may_reset(assistant, account)
        summer.assistants.clear()
        assert not may_reset(assistant, account)

        staff = "contest", "create", "autumn", "--from", "spring", "--staff"
        assert "only 2 teams" in arena(*staff, "final:spring:3", status=2).stderr
        arena(*staff, "final:spring:1")
        assert find_contest("autumn").staff_bots.get().source_id == best.source_id
        assert not find_contest("autumn").students.exists()

        aliases = dict(spring.final.entrants.values_list("name", "team__alias"))
        ranks = [
            (row["rank"], aliases[row["bot"]])
            for row in arena.json("ratings", "spring")["standings"]
        ]
        assert "--yes" in arena("contest", "archive", "spring", status=2).stderr
        arena("contest", "archive", "spring", "--yes")
        after = arena.json("ratings", "spring")["standings"]
        assert [(row["rank"], row["bot"]) for row in after] == ranks and len(ranks) == 2
        arena("report", "spring", "pages")
        assert {*models.Account.objects.all()} == {one.account for one in summer.students.all()}
        for change in (["set", "spring", "--aliases"], ["final", "spring"]):
            assert "is archived" in arena("contest", *change, status=2).stderr

    arena("contest", "archive", "summer", "--yes")
    stored = b"".join(files_in(arena.home).values()).lower()
    assert [word for word in (b"quoll", b"numbat", b"dunnart", b"88001") if word in stored] == []
    assert FIRST_MOVE.encode() in stored
    listed = [(one["name"], one["game"], one["status"]) for one in arena.json("list")["contests"]]
    assert listed == [
        ("spring", "jungo", "archived"),
        ("summer", "jungo", "archived"),
        ("autumn", "jungo", "open"),
    ]


def test_a_contest_for_another_game_keeps_only_what_fits(shared_arena, contest):
    name = f"{contest.name}-2"
    made = shared_arena("contest", "create", name, "--from", contest.name, "--game", "kongkang")
    assert "is for another game" in made.stderr
    assert (find_contest(name).seats, find_contest(name).thresholds) == (4, [])
