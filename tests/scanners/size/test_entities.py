"""Lists that an object or an entity holds."""

import pytest

from tests.scanners.classes.apps import typescript_route
from tests.snippets import assert_marks, report_of

SHOP = """
    using Microsoft.AspNetCore.Mvc;
    using Microsoft.EntityFrameworkCore;
    class Team {{ public int Id {{ get; set; }} public ICollection<Kiln> Kilns {{ get; set; }} }}
    class Kiln {{ public int Id {{ get; set; }} public {back} {{ get; set; }} }}
    class Batch {{ public List<Kiln> Loaded {{ get; set; }} }}
    class Store : DbContext {{
        public DbSet<Team> Teams {{ get; set; }}
        public DbSet<Kiln> Kilns {{ get; set; }}
    }}
    class KilnsController(Store db) : ControllerBase {{
        [HttpPost] public void Add() {{ db.Kilns.Add(new Kiln()); }}
        [HttpGet] public object Twins() {{
            {more}
            var kilns = {rows};
            return kilns.Where(one => kilns.Any(other => other.Id == one.Twin)).ToList();
        }}
    }}
"""


def row_of(rows, back="Team Team", more=""):
    (row,) = report_of({"Shop.cs": SHOP.format(rows=rows, back=back, more=more)}, classes=("CX-1", "CX-5")).shown
    return row


@pytest.mark.parametrize(("back", "is_picked"), [("ICollection<Team> Teams", True), ("Team Team", False)])
def test_entities_that_list_each_other_are_only_linked(back, is_picked):
    row = row_of("db.Teams.Include(t => t.Kilns).First().Kilns", back)
    assert (row.severity == "low", "picked for one `Team`" in row.sizes) == (is_picked, is_picked)


@pytest.mark.parametrize(("relation", "severity"), [("ManyToMany", "low"), ("OneToMany", "high")])
def test_a_relation_that_is_declared_many_to_many(relation, severity):
    source = f"""
        import jakarta.persistence.*;
        import org.springframework.web.bind.annotation.*;
        @Entity class Team {{ @Id Long id; @{relation} List<Kiln> kilns; }}
        @Entity class Kiln {{ @Id Long id; Kiln twin; }}
        @RestController class Kilns {{
            EntityManager db;
            @PostMapping("/kilns") public void add() {{ db.persist(new Kiln()); }}
            @GetMapping("/twins") public void twins() {{
                Team team = db.find(Team.class, 1L);
                for (Kiln each : team.kilns) print(team.kilns.contains(each.twin)); // want CX-1 {severity}
            }}
        }}
    """
    assert_marks({"Kilns.java": source})


@pytest.mark.parametrize(("rows", "status"), [("batch.Loaded", "unconfirmed"), ("db.Kilns.ToList()", "finding")])
def test_a_list_of_entities_is_not_their_whole_table(rows, status):
    assert row_of(rows, more="Batch batch = Oven.Current();").status == status


@pytest.mark.parametrize(
    ("statement", "is_insert"), [("names.Add(team.Kiln)", False), ("db.Kilns.Add(new Kiln())", True)]
)
def test_a_field_named_like_a_table_adds_no_row(statement, is_insert):
    more = f"foreach (var team in File.ReadLines(path)) {statement};"
    assert ("in bulk" in row_of("db.Kilns.ToList()", more=more).sizes) == is_insert


@pytest.mark.parametrize(("before", "inside", "status"), [("", "MAKE", "unreviewed"), ("MAKE", "", "finding")])
def test_a_field_starts_afresh_with_its_object(before, inside, status):
    helpers = f"""
        class Sheet {{
          parts: string[] = [];
          add(part) {{ this.parts.push(part); }}
          twins() {{ return this.parts.filter((each) => this.parts.includes(each + 1)); }} // want CX-1 {status}
        }}
    """
    body = f"{before}\nfor (const order of orders) {{\n  {inside}\n  sheet.add(order.code);\n  sheet.twins();\n}}"
    typescript_route(body.replace("MAKE", "const sheet = new Sheet();"), helpers)
