from arena.web.feedback import write_feedback
from tests.contest.classes import enrol, new_contest


def test_a_students_folder_is_their_name_and_id_joined_by_hyphens(arena):
    folder, names = arena.folder / "feedback", ["Grey O'Wren Jr.", "นาก น้ำตาล", "../a:b"]
    with arena.selected():
        contest = new_contest("spring")
        enrol(contest, "id,name\n" + "".join(f"{n},{name}\n" for n, name in enumerate(names, 101)))
        # The second time replaces the first.
        assert write_feedback(contest, folder) == write_feedback(contest, folder) == 3
    found = {path.parent.name for path in folder.glob("*/index.html")}
    assert found == {"Grey-O-Wren-Jr-101", "นาก-น้ำตาล-102", "a-b-103"}
