import pytest

from tests.support import wait_until
from tests.web.site.serving import Visitor, serving


@pytest.mark.soak
def test_a_teacher_can_ask_for_a_slow_sample(arena):
    flags = ["--game", "jungo", "--seats", 3, "--marking-deals", 1]
    arena("contest", "create", "spring", *flags)
    with serving(arena) as site, arena.selected():
        from arena.store import models

        teacher = Visitor(site.url).welcomed(site.organisers_link)
        teacher.post("/contests/1/preview", also="sample:search:playouts=2")
        wait_until(models.Job.objects.filter(finished=True).exists)
        page = teacher.get("/contests/1/marks").text
    assert "<td>sample:search:playouts=2</td>" in page
    assert 'name="also"' in page
