"""Recursion of any length, and recursion that does not descend at all."""

from itertools import pairwise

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


RINGS = {  # By path: how a file calls the next, and the file.
    "OWN.py": ("to_NEXT", "from NEXT import to_NEXT\ndef to_OWN(n):\n    return BOTH if n else 0"),
    "app/OWN.py": ("go", "def to_OWN(n):\n    from .NEXT import to_NEXT as go\n    return BOTH if n else 0"),
    "lib/OWN.py": ("lib.NEXT.run", "import lib.NEXT\ndef run(n):\n    return BOTH if n else 0"),
    "OWN.ts": ("go", "import go from './NEXT';\nexport default function OWN(n) { return n ? BOTH : 0 }"),
    "OWN.js": ("NEXT", "exports.OWN = function (n) { const { NEXT } = require('./NEXT'); return n ? BOTH : 0 }"),
    "OWN.go": ("NEXT", "package ring\nfunc OWN(n int) int { if n < 1 { return 0 }; return BOTH }"),
    "src/OWN.rs": ("crate::NEXT::run", "pub fn run(n: u32) -> u32 { if n < 2 { 0 } else { BOTH } }"),
    "OWN.java": ("NEXT.run", "class OWN { static int run(int n) { return n < 1 ? 0 : BOTH; } }"),
    "OWN.cs": ("NEXT.Run", "class OWN { public static int Run(int n) => n < 1 ? 0 : BOTH; }"),
    "OWN.kt": ("toNEXT", "package ring\nfun toOWN(n: Int): Int = if (n < 1) 0 else BOTH"),
    "OWN.rb": ("NEXT.run", "module OWN\n  def self.run(n)\n    n < 1 ? 0 : BOTH\n  end\nend"),
    "OWN.php": ("NEXT::run", "<?php\nclass OWN { static function run($n) { return $n ? BOTH : 0; } }"),
}


@pytest.mark.parametrize("path", RINGS)
def test_a_ring_of_five_files(path):
    (call, source), n = RINGS[path], "$n" if path.endswith(".php") else "n"
    source = source.replace("BOTH", f"{call}({n} - 1) + {call}({n} - 2)")
    names = pairwise(["Ash", "Birch", "Cedar", "Elm", "Fir", "Ash"])
    files = {path.replace("OWN", own): source.replace("OWN", own).replace("NEXT", other) for own, other in names}
    assert [row.defect for row in report_of(files, assume_reachable=True).shown] == ["RC-3"]
    del files[path.replace("OWN", "Cedar")]
    assert not report_of(files, assume_reachable=True).rows
