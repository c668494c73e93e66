"""One loop over a table's rows, judged by different evidence of how many there are."""

from datetime import date
from textwrap import dedent

import pytest

from scanners.measurements import Group, MeasuredTable, Measurements
from tests.snippets import report_of

MODELS = """
from django.db import models

class Project(models.Model):
    pass

class User(models.Model):
    pass

class Task(models.Model):
    project = models.ForeignKey(Project, related_name="tasks", on_delete=models.CASCADE)

class Tag(models.Model):
    pass

class Note(models.Model):
    task = models.ForeignKey(Task, related_name="notes", on_delete=models.CASCADE)
    user = models.ForeignKey(User, on_delete=models.CASCADE)
"""
HEAD = """
import csv
from django.contrib.admin.views.decorators import staff_member_required
from django.contrib.auth.decorators import login_required
from .models import Note, Project, Tag, Task
"""
VIEW = """
@login_required
def twins(request, pk):
    rows = list({rows})
    keys = [row.key for row in rows]
    return [row for row in rows if row.twin in keys]
"""
ADD = "@{}\ndef add(request, pk):\n    Note.objects.create(task_id=pk, user=request.user)\n"
BY_USERS, BY_STAFF = ADD.format("login_required"), ADD.format("staff_member_required")
IMPORT = """
@login_required
def upload(request, pk):
    Note.objects.bulk_create([Note(task_id=pk, **line) for line in csv.DictReader(request.FILES["sheet"])])
"""
SEED = {
    "work/migrations/0002_notes.py": "def fill(apps):\n    for key in 'a', 'b':\n        Note.objects.create(key=key)\n"
}
FORM = "class NoteForm(ModelForm):\n    class Meta:\n        model = Note\n"


def row_of(rows, more="", files=None, models=MODELS, **options):
    views = HEAD + VIEW.format(rows=rows) + dedent(more)
    urls = "from django.urls import path\nfrom . import views\nurlpatterns = [path('t/', views.twins)]\n"
    tree = {"requirements.txt": "django", "work/models.py": models, "work/views.py": views, "work/urls.py": urls}
    (row,) = report_of(tree | (files or {}), classes=("CX-1",), **options).rows
    return row


def verdict(*given, **named):
    row = row_of(*given, **named)
    return row.status, row.severity if row.status in ("finding", "unconfirmed") else "", row.evidence


def measured(*tables, unmeasured=()):
    return Measurements(date(2026, 3, 2), "postgresql", tables, unmeasured)


def tasks(rows, *group):
    return measured(MeasuredTable("work_task", rows, (Group("project_id", *group),) if group else ()))


@pytest.mark.parametrize(
    ("more", "files", "wanted"),
    [
        ("", None, ("finding", "high", "unmeasured")),
        (BY_USERS, None, ("finding", "high", "growth")),
        (BY_STAFF, None, ("hardening", "", "growth")),
        ("", SEED, ("hardening", "", "growth")),
        (BY_USERS, SEED, ("finding", "high", "growth")),
        (FORM, SEED, ("unconfirmed", "low", "growth")),
        (BY_STAFF + FORM, None, ("finding", "high", "growth")),
        (BY_STAFF + IMPORT.replace("@login", "@staff_member"), None, ("finding", "high", "growth")),
        (BY_STAFF + "SQL = 'INSERT INTO work_note SELECT * FROM staging'", None, ("finding", "high", "growth")),
        (BY_STAFF, {"work/management/commands/load.py": "Note.objects.create()"}, ("finding", "high", "growth")),
    ],
)
def test_a_whole_table_by_who_adds_to_it(more, files, wanted):
    assert verdict("Note.objects.all()", more, files) == wanted


@pytest.mark.parametrize(
    ("rows", "more", "wanted"),
    [
        ("Task.objects.filter(project_id=pk)", "", ("finding", "high")),
        ("Project.objects.get(pk=pk).tasks.all()", "", ("finding", "high")),
        ("Note.objects.filter(task_id=pk)", BY_USERS, ("hardening", "")),
        ("Task.objects.get(pk=pk).notes.order_by('id')", BY_USERS, ("hardening", "")),
        ("Task.objects.filter(code__in=crm.codes())", "", ("unconfirmed", "medium")),
        ("Note.objects.filter(task_id=pk)", IMPORT, ("finding", "high")),
        ("Note.objects.filter(user=request.user)", BY_USERS, ("finding", "low")),
        ("Note.objects.filter(user=request.user)", IMPORT, ("finding", "high")),
    ],
)
def test_the_rows_of_one_parent(rows, more, wanted):
    assert verdict(rows, more)[:2] == wanted


def test_a_unique_key_with_a_small_table_makes_rows_few():
    models = MODELS + dedent("""
        class Kiln(models.Model):
            pass
        class Slot(models.Model):
            project = models.ForeignKey(Project, on_delete=models.CASCADE)
            kiln = models.ForeignKey(Kiln, on_delete=models.CASCADE)
            class Meta:
                unique_together = [("project", "kiln")]
    """)
    admin = {"work/admin.py": "from django.contrib import admin\nfrom .models import Kiln\nadmin.site.register(Kiln)"}
    row = row_of("Slot.objects.filter(project=pk)", "from .models import Slot", admin, models)
    assert (row.status, row.reason) == (
        "hardening",
        "`keys` stays small: one `Project` has at most one for each `Kiln`",
    )


def test_a_tables_name_lowers_a_row_and_a_measurement_outranks_it():
    assert verdict("Tag.objects.all()") == ("finding", "low", "name")
    assert verdict("Tag.objects.all()", sizes=measured(MeasuredTable("work_tag", 90_000))) == (
        "finding",
        "high",
        "measured",
    )


def test_the_largest_group_enters_the_arithmetic():
    row = row_of("Task.objects.filter(project_id=pk)", sizes=tasks(2_000_000, 40_000))
    assert "the largest project has about 40,000 rows in `work_task`, measured 2026-03-02" in row.sizes
    assert "40,000 × 40,000 = 1.6e9 operations today, 1.6e11 with 10× headroom" in row.sizes


@pytest.mark.parametrize(
    ("sizes", "headroom", "wanted"),
    [
        (tasks(2_000_000, 80), 10, ("hardening", "", "measured")),
        (tasks(2_000_000, 80), 100, ("finding", "medium", "measured")),
        (tasks(2_000_000, 80, "at_most"), 10, ("hardening", "", "measured")),
        (tasks(2_000_000, 800, "at_most"), 10, ("finding", "high", "unmeasured")),
        (tasks(2_000_000, 80, "at_least"), 10, ("finding", "high", "unmeasured")),
        (tasks(2_000_000, 800, "at_least"), 10, ("finding", "high", "measured")),
        (tasks(90), 10, ("hardening", "", "measured")),
        (tasks(0, 0), 10, ("finding", "high", "unmeasured")),
        (
            measured(MeasuredTable("work_tasks", 9), unmeasured=(("work_task", "locked"),)),
            10,
            ("finding", "high", "unmeasured"),
        ),
    ],
)
def test_what_a_measurement_can_settle(sizes, headroom, wanted):
    assert verdict("Task.objects.filter(project_id=pk)", sizes=sizes, headroom=headroom) == wanted


def test_a_measurement_outranks_the_schema():
    sizes = measured(MeasuredTable("work_note", 500_000, (Group("task_id", 7000),)))
    assert verdict("Note.objects.filter(task_id=pk)", BY_STAFF, sizes=sizes) == ("finding", "high", "measured")


@pytest.mark.parametrize("other", ["Task.objects.all()", "directory.everyone()"])
def test_a_small_source_does_not_hide_another(other):
    assert row_of(f"Note.objects.all() if pk else {other}", BY_STAFF).status in ("finding", "unreviewed")


@pytest.mark.parametrize(("link", "wanted"), [("", "unconfirmed"), ("owner = models.ForeignKey(User)", "finding")])
def test_a_top_table_is_a_tenant_only_if_it_is_someones(link, wanted):
    models = MODELS + dedent(f"""
        class Film(models.Model):
            {link or "pass"}
        class Cut(models.Model):
            film = models.ForeignKey(Film, related_name="cuts")
        class Poster(models.Model):
            film = models.ForeignKey(Film, related_name="posters")
    """)
    more = "from .models import Cut\n" + BY_USERS.replace("Note", "Cut")
    assert verdict("Cut.objects.filter(film_id=pk)", more, models=models)[0] == wanted


@pytest.mark.parametrize(
    ("linked", "more", "severity"), [("Note", BY_USERS, "low"), ("Note", IMPORT, "high"), ("User", "", "high")]
)
def test_what_is_linked_to_a_tenant(linked, more, severity):
    models = MODELS + f"class Team(models.Model):\n    picks = models.ManyToManyField({linked})\n"
    more += "from .models import Team"
    assert verdict("Team.objects.get(pk=pk).picks.all()", more, models=models)[:2] == ("finding", severity)


@pytest.mark.parametrize(
    ("rows", "field", "sizes", "severity"),
    [
        ("filter(project_id=pk)", "id", None, "low"),
        ("filter(project_id=pk)", "code", None, "high"),
        ("filter(project_id=pk)", "id", tasks(2_000_000, 40_000), "high"),
        ("all()", "id", None, "high"),
    ],
)
@pytest.mark.parametrize(
    "search",
    [
        "[key for key in request.data['keys'] if key in known]",
        "[key for key in request.data['keys'] if any(row.FIELD == key for row in rows)]",
        "[row for row in rows if row.FIELD in list(request.data['keys'])]",
    ],
)
def test_ids_that_a_request_picks_among_one_parents_rows(search, rows, field, sizes, severity):
    view = f"""
        @login_required
        def pick(request, pk):
            rows = list(Task.objects.{rows})
            known = [row.FIELD for row in rows]
            return {search}
    """
    urls = "from django.urls import path\nfrom . import views\nurlpatterns = [path('t/', views.pick)]\n"
    views = HEAD + dedent(view).replace("FIELD", field)
    tree = {"requirements.txt": "django", "work/models.py": MODELS, "work/views.py": views, "work/urls.py": urls}
    (row,) = report_of(tree, classes=("CX-1", "CX-5"), sizes=sizes).shown
    assert (row.status, row.severity) == ("finding", severity)
