"""A search that has far to go finds the defect, or says that it stopped. It never calls the code harmless."""

from scanners.change import FileChange
from scanners.cost.facts import Project
from scanners.engine.focus import Focus
from scanners.engine.touch import sides_of
from tests.scanners.classes.database_apps import django_files
from tests.scanners.engine.test_check import BASE, LISTS, UNCAPPED, checked, places
from tests.snippets import report_of, snapshot_of


def statuses(files, defect="CX-1", **options):
    return [row.status for row in report_of(files, **options).rows if row.defect == defect]


def test_twenty_reexports():
    files = {f"shop/l{at}.py": f"from .l{at + 1} import missing\n" for at in range(20)}
    files |= {"shop/l20.py": LISTS, "shop/views.py": UNCAPPED["shop/views.py"].replace(".lists", ".l0")}
    assert statuses(files) == ["finding"]


def test_reexports_in_a_circle():
    report = report_of({**UNCAPPED, "shop/lists.py": "from .a import *\n", "shop/a.py": "from .lists import missing\n"})
    assert not report.rows and not report.unread


def test_a_caller_beyond_the_files_that_are_searched():
    few = "from .lists import missing\n@app.get('/a')\ndef view():\n    return missing([1], [2])\n"
    files = {**UNCAPPED, **{f"shop/a{at}.py": few for at in range(130)}}
    assert statuses(files) in (["unreviewed"], ["unconfirmed"])


def test_a_list_after_many_sets():
    sets = "".join(f"    missing(orders, {{{at}}})\n" for at in range(70))
    view = UNCAPPED["shop/views.py"].replace("    return", f"{sets}    return")
    assert statuses({**UNCAPPED, "shop/views.py": view}) in (["unreviewed"], ["unconfirmed"])


def test_a_function_of_a_package_that_many_files_call():
    head = 'package shop\nimport ("net/http"; "slices")\n'
    files = {f"a{at}.go": f"package shop\nfunc a{at}() {{ known(nil, 1) }}\n" for at in range(40)}
    files["z.go"] = head + "func known(all []int, one int) bool { return slices.Contains(all, one) }\n"
    files["b.go"] = head + "func Each(all []int) {\n for _, one := range all { known(all, one+1) }\n}\n"
    assert statuses(files, assume_reachable=True) == ["finding"]


def test_a_constant_behind_five_others():
    limits = "A = {}\nB = A\nC = B\nD = C\nE = D\nMOST = E\n"
    report = checked(*({**BASE, "shop/limits.py": limits.format(most)} for most in (20, 20_000)))
    assert places(report) == [("shop/limits.py", 1, "CX-1", "finding")]


def test_a_check_says_that_it_left_callees_out():
    chain = "".join(f"def f{at}(x):\n    a(); b(); c()\n    return f{at + 1}(x)\n" for at in range(9))
    base = {"chain.py": chain, "view.py": "from chain import f0\ndef view():\n    f0(1)\n"}
    assert "Only the nearest" in checked(base, {**base, "view.py": base["view.py"].replace("1", "rows")}).notes[0]


def test_a_search_for_reads_of_a_dropped_load_says_that_it_stopped():
    chain = "".join(f"def f{at}():\n    f{at + 1}()\n" for at in range(220))
    view = f"\ndef view(request):\n    f0()\n    return Order.objects.filter(paid=True).select_related('shop')\n{chain}"
    report = checked(django_files(view), django_files(view.replace(".select_related('shop')", "")))
    assert [each.fails for each in report.unread if "whether `shop` is still read" in each.reason] == [False]


def test_rows_that_pass_through_very_many_functions():
    chain = "".join(f"def f{at}():\n    return f{at + 1}()\n" for at in range(200))
    view = "\n@app.get('/')\ndef view():\n    return [each.shop.name for each in f0()]\n"
    report = report_of(django_files(f"{view}{chain}def f200():\n    return Order.objects.all()\n"))
    assert report.shown or any("`view` calls too much code" in each.reason for each in report.unread)


def test_a_loop_in_a_long_rust_macro():
    filler = "1, " * 5000
    search = "all.iter().filter(|one| all.contains(&(*one + 1))).count()"
    source = f"pub fn each(all: Vec<usize>) -> Vec<usize> {{ vec![{filler}{search}] }}"
    assert statuses({"src/lib.rs": source}, assume_reachable=True) == ["finding"]


def test_a_path_alias_from_a_far_configuration():
    files = {f"t{at}.json": f'{{"extends": "./t{at + 1}"}}' for at in range(8)}
    files["tsconfig.json"] = '{"extends": "./t0"}'
    files["t8.json"] = '{"extends": "./t0", "compilerOptions": {"paths": {"sets": ["./known"]}}}'
    files["known.ts"] = "export function known(all: number[], one: number) { return all.includes(one) }"
    files["each.ts"] = "import {known} from 'sets'\nexport const f = (a: number[]) => a.map((x) => known(a, x + 1))"
    assert statuses(files, assume_reachable=True) == ["finding"]


def test_the_readers_of_each_changed_field_of_one_form():
    form = "class Form:\n    codes = ListField(max_length={0})\n    tags = ListField(max_length={0})\n"
    views = "".join(f"def by_{name}(sent):\n    return Form(sent).data['{name}']\n" for name in ("codes", "tags"))
    former, project = (
        Project.of(snapshot_of({"forms.py": form.format(most), "views.py": f"from forms import Form\n{views}"}))
        for most in (5, 50_000)
    )
    touched = sides_of([FileChange("forms.py", "forms.py", None)], project, former).head
    assert [each.name for each in Focus(project, touched).units if each.name] == ["by_codes", "by_tags"]
