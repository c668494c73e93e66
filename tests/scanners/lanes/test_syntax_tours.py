"""Runs the Ruby, PHP and Rust lowerings over a tour of each grammar, whole and broken."""

import re

import pytest

from scanners.lanes import load_lane
from scanners.lanes.module import Module
from scanners.lanes.tree import Call, Exit, Function, Loop, Name

TOURS = {
    "ruby": r"""
module Shop
  class Tour < Base
    LIMIT = probe(1)
    validates :name, length: { maximum: probe(2) }
    scope :recent, ->(days) { probe(3) }
    private def hidden(a, b = probe(4), *rest, key: probe(5), **more, &block) = probe(6)
    class << self
      def build; probe(7); rescue Error => e; probe(8); else probe(9); ensure probe(10); end
    end
    def run(rows)
      a, (b, c), *d = probe(11), 2
      rows[probe(12)..] ||= "x #{probe(13)}" if /#{probe(14)}/.match?(a)
      case probe(15) when probe(16) then probe(17) else probe(18) end
      case a; in {x:, y: [z, *]} if probe(19) then probe(20) end
      begin probe(21) end until probe(22)
      for e in probe(23) do next probe(24) end
      rows.each_with_object(probe(25)) { |(k, v), all| probe(26) }.tap { probe(27) }
      rows.map.with_index { |row, at| probe(28) }.inject(probe(29), :+)
      transaction(probe(30)) { raise Error, probe(31) unless probe(32) }
      send_all(<<~TEXT, key: probe(33))
        #{probe(34)}
      TEXT
      yield probe(35) rescue probe(36)
    end
  end
end
""",
    "php": r"""<?php
namespace Shop;
use App\Models\{Order, Line as Row};
#[Route(probe(1))]
final class Tour extends Base {
    const LIMIT = 5;
    public function __construct(private array $rows = [], int ...$rest) { probe(2); }
    public function run($request) {
        [$a, 'k' => [$b]] = probe(3);
        foreach (probe(4) as $key => &$row): echo probe(5); endforeach;
        for ($i = probe(6); probe(7); probe(8)) { while (probe(9)) { continue 2; } }
        do { $this->rows[probe(10)][] = "x {$this->probe(11)}"; } while (probe(12));
        switch (probe(13)) { case 1: case probe(14): probe(15); break; default: probe(16); }
        try { abort_if(probe(17), probe(18)); } catch (A|B $e) { probe(19); } finally { probe(20); }
        $f = function () use (&$f) { yield from probe(21); };
        $a = match (probe(22)) { probe(23) => fn () => probe(24), default => throw new E(probe(25)) };
        if (isset($a[probe(26)])) {} elseif (empty(probe(27))) {} else { unset($a[probe(28)]); }
        return new class(probe(29)) { function inner() { return (array) probe(30) ?: static::probe(31); } };
    }
}
""",
    "rust": r"""
use crate::{model::{self, Order as Row}, util::*};
#[derive(Clone)]
pub struct Tour<'a> { #[validate(length(max = 5))] rows: &'a [Row], pair: (u8, Box<dyn Fn()>) }
enum Shape { Dot, Line(u8), Box { side: u8 } }
impl<'a> Tour<'a> {
    const LIMIT: usize = probe(1);
    pub async fn run(&mut self, Json(body): Json<Body>) -> Result<u8, Error> {
        let Some((a, ref b, ..)) = probe(2) else { return Err(probe(3)) };
        if let Shape::Line(n) | Shape::Box { side: n } = probe(4) && probe(5) { probe(6); } else { probe(7); }
        'outer: for i in probe(8)..=probe(9) { while probe(10) { break 'outer; } }
        let value = json!({"a": probe(11), "b": {"c": [probe(12)]}});
        tracing::info!(%a, b = ?probe(13), "{}", format!("{a} {}", probe(14)));
        loop { tokio::select! { x = probe(15) => { probe(16); } _ = probe(17) => break, } }
        let all = vec![probe(18); probe(19)].iter().map(|x| probe(20)).collect::<Vec<_>>();
        probe(21).map_or(probe(22), |x| probe(23)).await?;
        assert!(probe(24), "{}", probe(25));
        Ok(match probe(26) { n if probe(27) => Self { rows: &all[probe(28)..], ..probe(29) }, _ => probe(30) })
    }
}
""",
}
each_lane = pytest.mark.parametrize("lane", TOURS)


def nodes_of(lane, source):
    return list(Module("tour", source.encode(), load_lane(lane)).main.body.walk())


@each_lane
def test_no_call_is_hidden_or_doubled(lane):
    calls = [each for each in nodes_of(lane, TOURS[lane]) if isinstance(each, Call) and each.name == "probe"]
    written = map(int, re.findall(r"probe\((\d+)\)", TOURS[lane]))
    assert sorted(call.args[0].value for call in calls) == list(written)


@each_lane
def test_broken_source_still_gives_a_tree(lane):
    source = TOURS[lane]
    for at in range(0, len(source), 11):
        for broken in (source[:at], source[:at] + source[at + 5 :]):
            nodes = nodes_of(lane, broken)
            assert len(set(nodes)) == len(nodes)


@pytest.mark.parametrize(
    ("lane", "source", "exits"),
    [
        ("ruby", "def f(xs); xs.each { |x| next if x; break if x; return }; end", ["continue", "break", "return"]),
        ("ruby", "def f(x); if x then 1 else raise Error end; end", ["return", "throw"]),
        ("php", "<?php function f($x) { abort_unless($x, 404); exit(1); }", ["throw", "throw"]),
        ("rust", "fn f(x: u8) -> u8 { match x { 0 => panic!(), _ => { g(); 1 } } }", ["throw", "return"]),
        ("rust", "fn f() { g() }", []),
    ],
)
def test_exits_are_explicit(lane, source, exits):
    assert [each.kind for each in nodes_of(lane, source) if isinstance(each, Exit)] == exits


def test_mapping_an_option_is_no_loop():
    source = "fn f(one: Option<u8>, all: &[u8]) { one.map(|x| x + 1); all.iter().map(|x| x + 1); }"
    assert [each.source.text for each in nodes_of("rust", source) if isinstance(each, Loop)] == ["all.iter()"]


def test_a_shadowing_binding_reads_the_outer_variable():
    nodes = nodes_of("rust", "fn f(x: u8) { loop { let x = x + 1; g(x); } }")
    parameter, read, bound, used = (each.variable for each in nodes if isinstance(each, Name) and each.id == "x")
    assert parameter is read is not bound is used


def test_tests_beside_rust_code_are_left_out():
    source = "fn real() {} #[test] fn one() {} #[cfg(test)] mod tests { fn helper() {} }"
    assert [each.name for each in nodes_of("rust", source) if isinstance(each, Function)] == ["real"]
