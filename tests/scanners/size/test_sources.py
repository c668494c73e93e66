"""Data that is no query's result, and limits that are easy to misread."""

import pytest

from tests.scanners.classes.apps import python_job, typescript_route
from tests.snippets import assert_marks, report_of


@pytest.mark.parametrize(
    ("listing", "mark"),
    [
        ("[name for _, _, names in os.walk(UPLOADS) for name in names]", "# want CX-1"),
        ("os.listdir(UPLOADS)", "# want CX-1 unconfirmed"),
        ("os.listdir(os.path.join(os.path.dirname(__file__), 'themes'))", "# want CX-1 refuted"),
        ("redis.zrange('seen', 0, -1)", "# want CX-1"),
        ("redis.zrange('seen', 0, 19)", "# want CX-1 refuted"),
    ],
)
def test_listings_and_ranges(listing, mark):
    python_job(f"found = {listing}\nlost = [each for each in found if each not in ids]  {mark}", "import redis")


@pytest.mark.parametrize(("saved", "mark"), [("STATE", "// want CX-1"), ("'report.json'", "// want CX-1 unreviewed")])
def test_a_file_is_data_if_the_program_saves_it(saved, mark):
    helpers = (
        f"const STATE = 'state.json';\nexport const save = (all) => fs.writeFileSync({saved}, JSON.stringify(all));"
    )
    typescript_route(f"JSON.parse(fs.readFileSync(STATE)).filter((each) => ids.includes(each.id)); {mark}", helpers)


def test_pages_gathered_from_a_client_that_is_not_known():
    python_job("""
        found, after = [], None
        while True:
            answer = crm.contacts(after)
            found.extend(answer.items)
            after = answer.last
            if not after:
                break
        new = [each for each in found if each.id not in ids]  # want CX-1
    """)


def test_a_generator_that_steps_through_what_it_is_given():
    helpers = """
        def paced(rows):
            cursor = throttle(rows)
            while (row := fetch(cursor)) is not None:
                yield row
    """
    python_job("late = [each for each in paced(orders) if each.user_id in ids]  # want CX-1 unconfirmed", helpers)


def test_a_range_of_dates_that_a_stored_date_starts():
    body = """
        day = orders[0].placed
        while day < date.today():
            print([each for each in orders if each.placed == day])  # want CX-5 unconfirmed
            day += timedelta(days=1)
    """
    python_job(body, "from datetime import date, timedelta")


def test_the_keys_of_a_batch_loader():
    source = """
        import DataLoader from 'dataloader';
        export const authors = new DataLoader(async (keys) => {
          const rows = await prisma.author.findMany({ where: { id: { in: keys } } });
          return keys.map((key) => rows.find((row) => row.id === key)); // want CX-1 medium
        });
    """
    assert_marks({"src/loaders.ts": source})


def test_state_and_stores_of_a_page():
    source = """
        import { useState } from 'react';
        import { useSelector } from 'react-redux';
        type Seat = { id: string; next: string };
        export function Plan() {
          const seats: Seat[] = useSelector((state) => state.seats);
          const pairs = seats.map((a) => seats.find((b) => b.id === a.next)); // want CX-1 unconfirmed
          const [, setRows] = useState([]);
          const load = async () => {
            const fresh = await (await fetch('/rows')).json();
            setRows((old) => fresh.map((a) => old.find((b) => b.id === a.id))); // want CX-1 unconfirmed
          };
          return <p onClick={load}>{pairs.length}</p>;
        }
        createRoot(page).render(<Plan />);
    """
    assert_marks({"src/Plan.tsx": source})


def test_a_list_that_a_callback_grows_for_each_file():
    source = """
        package main
        func index(w http.ResponseWriter, r *http.Request) {
            var names []string
            filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
                names = append(names, path)
                return nil
            })
            for _, name := range names {
                fmt.Println(slices.Contains(names, name+".bak")) // want CX-1
            }
        }
        func main() { http.HandleFunc("/", index) }
    """
    assert_marks({"main.go": source})


RAILS = """
class PostsController < ApplicationController
  def index
    rows = {}.to_a
    rows.select {{ |a| rows.any? {{ |b| b.id == a.twin }} }}
  end
end
"""
LARAVEL = """<?php
Route::get('/', function () {{
    $rows = {};
    foreach ($rows as $a) {{ foreach ($rows as $b) {{ if ($a->twin == $b->id) echo 1; }} }}
}});
"""
GO = """
package main
func list(w http.ResponseWriter, r *http.Request) {{
    var ids []int
    {}.Pluck("id", &ids)
    for _, id := range ids {{ print(slices.Contains(ids, id+1)) }}
}}
func main() {{ http.HandleFunc("/", list) }}
"""
HOSTS = {
    "rb": ("app/controllers/posts_controller.rb", RAILS),
    "php": ("routes/web.php", LARAVEL),
    "go": ("main.go", GO),
}


@pytest.mark.parametrize(
    ("language", "query", "status"),
    [
        ("rb", "Post.order(:id).page(params[:page])", "refuted"),
        ("rb", "Post.order(:id).page(params[:page]).per(params[:size])", "finding"),
        ("rb", "Post.order(:id).page(2).per(5000)", "finding"),
        ("rb", "Post.order(:id).limit(nil)", "finding"),
        ("php", "Post::query()->paginate()", "refuted"),
        ("php", "get_posts()", "refuted"),
        ("php", "get_posts(['posts_per_page' => -1])", "finding"),
        ("go", "db.Model(&Post{}).Limit(-1)", "finding"),
        ("go", "db.Model(&Post{}).Limit(20)", "refuted"),
    ],
)
def test_pages_and_limits_that_are_switched_off(language, query, status):
    path, host = HOSTS[language]
    assert [row.status for row in report_of({path: host.format(query)}, classes=("CX-1", "CX-5")).rows] == [status]


def test_what_one_request_lists_is_of_low_severity_behind_a_login():
    typescript_route("""
        req.body.wanted.filter((key) => req.body.held.includes(key)); // want CX-1 low
        orders.filter((order) => req.query.kinds.includes(order.code)); // want CX-1 low
        orders.filter((order) => req.body.held.includes(order.code)); // want CX-1 high
        const lines = req.body.sheet.split('\\n');
        lines.filter((line, at) => lines.indexOf(line) < at); // want CX-1 high
    """)


@pytest.mark.parametrize(
    ("rows", "status"),
    [
        ("await prisma.$transaction((tx) => tx.cart.findMany())", "finding"),
        ("(await prisma.$transaction([prisma.cart.findMany(), prisma.cart.count()]))[0]", "finding"),
        ("await cache.wrap('carts', () => prisma.cart.findMany())", "finding"),
        ("await cache.wrap('carts', () => prisma.cart.findMany({ take: 10 }))", "refuted"),
        ("await pool.spread(crm.shops(), (shop) => prisma.cart.findMany())", "unreviewed"),
        ("await prisma.cart.groupBy({ by: ['userId'] })", "finding"),
        ("await prisma.cart.groupBy({ by: ['colour'] })", "unconfirmed"),
    ],
)
def test_wrappers_and_groups(rows, status):
    body = f"const carts = {rows};\ncarts.filter((each) => ids.includes(each.id)); // want CX-1 {status}"
    typescript_route(body, "import { PrismaClient } from '@prisma/client';")


@pytest.mark.parametrize(
    ("rows", "status"),
    [
        ("Order.objects.values('user_id').annotate(n=Count('id'))", "finding"),
        ("Order.objects.values_list('colour').distinct()", "unconfirmed"),
        ("Order.objects.aggregate(all=ArrayAgg('id'))['all']", "unconfirmed"),
    ],
)
def test_aggregates_over_a_table(rows, status):
    python_job(f"lost = [each for each in {rows} if each not in ids]  # want CX-1 {status}")


def test_the_records_of_a_piped_file():
    typescript_route("""
        const lines = [];
        fs.createReadStream(path).pipe(csv()).on('data', (line) => lines.push(line)).on('end', () => {
          lines.filter((each) => ids.includes(each.id)); // want CX-1
        });
    """)


def test_a_local_is_no_request_for_being_called_one():
    typescript_route("const event = crm.next();\nevent.body.filter((x) => ids.includes(x)); // want CX-1 unreviewed")


@pytest.mark.parametrize(
    ("text", "step", "mark"),
    [
        ("req.body.page", "siblings('th')", "// want CX-1"),
        ("req.body.page", "children('th')", ""),
        ("'<td></td>'", "siblings('th')", "// want CX-1 refuted"),
    ],
)
def test_the_siblings_of_each_element_of_a_document(text, step, mark):
    body = f"const $ = cheerio.load({text});\nfor (const td of $('td').toArray()) show($(td).{step}); {mark}"
    typescript_route(body, "import * as cheerio from 'cheerio';")


@pytest.mark.parametrize("name", ["response", "answer"])
@pytest.mark.parametrize(
    ("made", "mark"), [("crm.get('/people')", "# want CX-1"), ("Person()", "# want CX-1 unreviewed")]
)
def test_a_reply_is_known_whatever_its_local_is_called(name, made, mark):
    python_job(
        f"{name} = {made}\nnew = [each for each in {name}.json() if each not in ids]  {mark}",
        "from pydantic import BaseModel\nclass Person(BaseModel): ...",
    )
