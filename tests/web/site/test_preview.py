from tests.support import wait_until
from tests.web.site.serving import Visitor, serving


def test_a_teacher_can_ask_for_a_slow_sample_but_not_for_a_file(arena):
    flags = ["--game", "jungo", "--seats", 3, "--marking-deals", 1]
    arena("contest", "create", "spring", *flags)
    with serving(arena) as site, arena.selected():
        from arena.store import models

        teacher = Visitor(site.url).welcomed(site.organisers_link)

        def preview(also):
            teacher.post("/contests/1/preview", also=also)
            wait_until(models.Job.objects.filter(finished=True).exists)
            return teacher.get("/contests/1/marks").text

        assert "has no sample bot" in preview(str(arena.write("mine.py")))
        page = preview("sample:search:playouts=2")
    assert "<td>sample:search:playouts=2</td>" in page
    assert 'name="also"' in page
