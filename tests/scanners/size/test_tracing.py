"""A size does not depend on how far away its source is, or on what else is near it."""

import pytest

from tests.snippets import assert_marks, report_of

SCAN = "def twins(rows):\n    return [row for row in rows if rows.count(row)]  # want CX-1\n"
ROUTE = "@app.get('/x')\ndef view():\n    return twins({})\n"


def test_many_callers_with_literals_come_before_the_one_with_a_query():
    callers = "".join(f"def caller_{at}():\n    few = [{at}]\n    return twins(few)\n" for at in range(40))
    assert_marks({"app.py": SCAN + callers + ROUTE.format("list(Order.objects.all())")})


@pytest.mark.parametrize(
    ("link", "first"),
    [("def f{}(x):\n    return f{}(x)\n", "x"), ("def f{}(x):\n    return f{}(1)\n", "list(Order.objects.all())")],
)
def test_a_long_chain_of_helpers(link, first):
    helpers = f"def f0(x):\n    return {first}\n" + "".join(link.format(at + 1, at) for at in range(30))
    (row,) = report_of({"app.py": SCAN + helpers + ROUTE.format("f30(list(Order.objects.all()))")}).rows
    assert row.status == "finding"


def test_rows_that_come_out_of_a_circle_of_functions():
    circle = "".join(
        f"def f{at}(n):\n    return f{(at + 1) % 6}(n - 1) if n else {'list(Order.objects.all())' if at == 5 else []}\n"
        for at in range(6)
    )
    assert_marks({"app.py": SCAN + circle + ROUTE.format("f0(9)")})


def test_a_list_that_recursion_lengthens_is_not_sized_by_the_code():
    source = SCAN + "def upto(n):\n    return upto(n - 1) + [n] if n else []\n" + ROUTE.format("upto(size())")
    assert [row.status for row in report_of({"app.py": source}, classes=("CX-1",)).rows] == ["unreviewed"]


@pytest.mark.parametrize("name", ["rows", "settings", "columns", "roles", "ROWS"])
def test_a_variables_name_is_no_evidence(name):
    body = (
        f"    {name} = list(Order.objects.all())\n    return [a for a in {name} if {name}.count(a)]  # want CX-1 high\n"
    )
    assert_marks({"app.py": "@app.get('/x')\ndef view():\n" + body})


def test_a_search_that_gives_up_says_so_and_refutes_nothing():
    callers = "".join(f"def caller_{at}():\n    few = [{at}]\n    return twins(few)\n" for at in range(200))
    (row,) = report_of({"app.py": SCAN + callers + ROUTE.format("list(Order.objects.all())")}).rows
    assert (row.status, row.cause) == ("unreviewed", "untraced")
    assert "the search gave up (app.py:" in row.reason


def test_a_trail_that_ends_says_where():
    (row,) = report_of({"app.py": SCAN + ROUTE.format("directory.everyone()")}).rows
    assert row.reason.endswith("nothing is known of what `everyone` returns (app.py:5)")


def test_a_later_write_does_not_make_stored_rows_request_data():
    source = """
        app.put('/kites/:id', async (req, res) => {
          const kite = await Kite.findByPk(req.params.id);
          const tails = req.body.order.map((key) => kite.tails.find((each) => each.key === key));
          kite.tails = tails;
          res.json(req.body.order.map((key) => kite.tails.find((each) => each.key === key))); // want CX-1
        });
    """
    assert_marks({"app.js": source})


def test_rest_parameters():
    source = """
        function first(...lists) { return lists[0].filter((a) => lists[0].includes(a.twin)); } // want CX-1
        function each(...items) { return items.filter((a) => items.includes(a.twin)); } // want CX-1 refuted
        app.get('/x', async (req, res) => res.json([first(await Order.findAll()), each(req.body.a, req.body.b)]));
    """
    assert_marks({"app.js": source})


def test_a_field_of_a_struct_whose_method_only_a_library_calls():
    source = """
        package main
        type feed struct { posts []Post }
        func (f *feed) Text() (text string) {
            for _, post := range f.posts {
                text += post.Title // want CX-2 unconfirmed
            }
            return
        }
        func serve(w http.ResponseWriter, r *http.Request) {
            var posts []Post
            db.Find(&posts)
            atom.Write(w, &feed{posts: posts})
        }
        func main() { http.HandleFunc("/feed", serve) }
    """
    assert_marks({"main.go": source})
