"""Recursion of any length, and recursion that does not descend at all."""

import pytest

from tests.scanners.classes.apps import python_job, typescript_route
from tests.snippets import assert_marks, report_of

PARSER = """
package main

import "net/http"

type parser struct {{
    text  string
    at    int
    depth int
}}

func (p *parser) either() bool {{
    {guard}
    return p.both() // want RC-1 {status}
}}
func (p *parser) both() bool     {{ ok := p.compared(); return ok }}
func (p *parser) compared() bool {{ ok := p.sum(); return ok }}
func (p *parser) sum() bool      {{ ok := p.negated(); return ok }}
func (p *parser) negated() bool  {{ ok := p.atom(); return !ok }}
func (p *parser) atom() bool {{
    if p.text[p.at] == '(' {{
        p.at++
        return p.either()
    }}
    return true
}}

func search(w http.ResponseWriter, r *http.Request) {{
    p := &parser{{text: r.FormValue("q")}}
    p.either()
}}

func main() {{ http.HandleFunc("/", search) }}
"""


def test_a_parser_of_sent_text_through_six_functions():
    assert_marks({"main.go": PARSER.format(guard="p.at += 0", status="finding")})
    guard = "p.depth++; if p.depth > 100 { return false }"
    assert_marks({"main.go": PARSER.format(guard=guard, status="refuted")})


def test_an_overflow_that_ends_the_process_is_never_called_mild():
    source = "package tree\nfunc size(n *Node) int { s := 1; for _, c := range n.Kids { s += size(c) }; return s }"
    (row,) = assert_marks({"tree.go": source}).rows
    assert "ends the process" in row.message
    assert "only this call" not in row.reason


def test_overlap_in_a_partner_and_in_backtracking():
    assert_marks(
        {
            "app.py": """
        from flask import request

        def first(n):
            return 0 if n < 2 else 1 + second(n - 1)  # want RC-3

        def second(n):
            return first(n - 1) + first(n - 2)

        def fits(pattern, text, p, t):
            if p == len(pattern):
                return t == len(text)
            if pattern[p] == "*":
                return fits(pattern, text, p + 1, t) or (t < len(text) and fits(pattern, text, p, t + 1))  # want RC-3
            return t < len(text) and fits(pattern, text, p + 1, t + 1)

        @app.post("/x")
        def view():
            return first(int(request.args["n"])), fits(request.json["glob"], request.json["name"], 0, 0)
    """
        }
    )


def test_a_position_sets_the_depth_whatever_else_is_cut():
    helpers = """
        def spell(marks, at, text, back):
            if at == len(marks):
                return text
            return spell(marks, at + 1, text[:-back], back)  # want RC-1
    """
    python_job("spell(orders, 0, '', 2)", helpers)


def test_a_list_that_is_used_up_one_call_at_a_time():
    helpers = """
        function drain(rows) {
          if (!rows.length) return;
          send(rows.pop());
          drain(rows); // want RC-1
        }
    """
    typescript_route("drain(orders);", helpers)


def test_a_method_that_calls_itself_on_every_path():
    helpers = """
        class Report(Base):
            def save(self, *args, **options):
                self.slug = slugify(self.title)
                self.save(*args, **options)  # want RC-1

            def delete(self):
                super().delete()

            def close(self):
                if self.is_open:
                    self.is_open = False
                    self.close()
    """
    python_job("report = Report()\nreport.save(), report.delete(), report.close()", helpers)


def test_retries_with_and_without_an_end():
    helpers = """
        async function again(url) {
          try {
            return await fetch(url);
          } catch (error) {
            return again(url); // want RC-1 unconfirmed
          }
        }
        async function signedIn(url) {
          const reply = await fetch(url);
          if (reply.status !== 401) return reply;
          await signIn();
          return signedIn(url); // want RC-1 unconfirmed
        }
        async function counted(url, tries) {
          try {
            return await fetch(url);
          } catch (error) {
            if (!tries) throw error;
            return counted(url, tries - 1);
          }
        }
        async function repaired(url) {
          try {
            return await write(url);
          } catch (error) {
            if (error.code === "ENOENT") {
              await makeFolder(url);
              return repaired(url);
            }
          }
        }
        async function patient(url) {
          const reply = await fetch(url);
          if (reply.status !== 429) return reply;
          await sleep(1000);
          return patient(url);
        }
    """
    typescript_route("again(ids[0]); signedIn(ids[0]); counted(ids[0], 3); patient(1); repaired(1);", helpers)


def test_a_search_of_a_graph_outgrows_a_short_stack():
    helpers = """
        class Sheet:
            def spoil(self, cell, stale):
                if cell not in stale:
                    stale.add(cell)
                    for edge in self.readers.get(cell, ()):
                        self.spoil(edge.reader, stale)  # want RC-1 unconfirmed
    """
    python_job("Sheet().spoil(ids[0], set())", helpers)


def test_a_getter_of_a_private_field_is_no_recursion():
    helpers = """
        class Table {
          #order = "";
          get order() { return this.#order; }
          get title() { return this.title; } // want RC-1
        }
    """
    typescript_route("const table = new Table(); res.json([table.order, table.title]);", helpers)


RINGS = {
    "{own}.py": "from {next} import to_{next}\ndef to_{own}(n):\n    return to_{next}(n - 1) + to_{next}(n - 2) if n else 0",
    "app/{own}.py": "def to_{own}(n):\n    from .{next} import to_{next} as go\n    return go(n - 1) + go(n - 2) if n else 0",
    "lib/{own}.py": "import lib.{next}\ndef run(n):\n    return lib.{next}.run(n - 1) + lib.{next}.run(n - 2) if n else 0",
    "{own}.ts": "import go from './{next}';\nexport default function {own}(n) {{ return n ? go(n - 1) + go(n - 2) : 0 }}",
    "{own}.js": "exports.{own} = function (n) {{\n  const {{ {next} }} = require('./{next}');\n"
    "  return n ? {next}(n - 1) + {next}(n - 2) : 0 }}",
    "{own}.go": "package ring\nfunc {own}(n int) int {{ if n < 1 {{ return 0 }}; return {next}(n-1) + {next}(n-2) }}",
    "src/{own}.rs": "pub fn run(n: u32) -> u32 {{ if n < 2 {{ 0 }} else {{ crate::{next}::run(n - 1) + crate::{next}::run(n - 2) }} }}",
    "{own}.java": "class {own} {{ static int run(int n) {{ return n < 1 ? 0 : {next}.run(n - 1) + {next}.run(n - 2); }} }}",
    "{own}.cs": "class {own} {{ public static int Run(int n) => n < 1 ? 0 : {next}.Run(n - 1) + {next}.Run(n - 2); }}",
    "{own}.kt": "package ring\nfun to{own}(n: Int): Int = if (n < 1) 0 else to{next}(n - 1) + to{next}(n - 2)",
    "{own}.rb": "module {own}\n  def self.run(n)\n    n < 1 ? 0 : {next}.run(n - 1) + {next}.run(n - 2)\n  end\nend",
    "{own}.php": "<?php\nclass {own} {{ static function run($n) {{ return $n ? {next}::run($n - 1) + {next}::run($n - 2) : 0; }} }}",
}


@pytest.mark.parametrize("path", RINGS)
def test_a_ring_of_five_files(path):
    names = ["Ash", "Birch", "Cedar", "Elm", "Fir"]
    files = {path.format(own=own): RINGS[path].format(own=own, next=names[at - 1]) for at, own in enumerate(names)}
    assert [row.status for row in report_of(files, assume_reachable=True).rows if row.defect == "RC-3"] in (
        ["finding"],
        ["unconfirmed"],
    )
    del files[path.format(own="Cedar")]
    assert not report_of(files, assume_reachable=True).rows
