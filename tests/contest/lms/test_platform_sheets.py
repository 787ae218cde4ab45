"""What Canvas and Moodle mean by some of their cells."""

import pytest

from arena.contest.lms.gradebook_export import find_column
from arena.errors import Refused
from tests.contest.classes import class_list


@pytest.mark.parametrize("title", ["Bot Final Score", "Current Points", "Override Grade 2"])
def test_a_column_that_canvas_would_drop_is_refused(title):
    export = class_list(f"Student,ID,Section,{title} (12),Final bot (13)\nAmber Otter,101,A,,")
    with pytest.raises(Refused, match="Canvas would ignore"):
        find_column(export, title)
    assert find_column(export, "Final bot") == 4
    assert find_column(class_list(f"Name,{title}\nAmber Otter,"), title) == 1


@pytest.mark.parametrize("group", ["Default group", "Groupe par défaut", "Standardgruppe"])
def test_moodles_default_group_is_no_team(group):
    people = class_list(f"Full name,Group\nAmber Otter,{group}\nBlue Heron,Default").people
    assert [person.team for person in people.values()] == [None, "Default"]
