"""A request, a reply or a relation is known by its type or its maker, whatever the code calls it."""

from textwrap import dedent

import pytest

from scanners.cost.facts import Project
from tests.snippets import assert_marks, snapshot_of

GO = """package main
import ("encoding/json"; "net/http"; "slices")
type Note struct {{ Body []int }}
func each(w http.ResponseWriter, in *http.Request) {{
    var ids []int
    {fill}
    for _, id := range ids {{
        if slices.Contains(ids, id+1) {{ w.WriteHeader(200) }} // want CX-1 {status}
    }}
}}
func main() {{ http.HandleFunc("/", each) }}
"""


@pytest.mark.parametrize(
    ("fill", "status"),
    [
        ("json.NewDecoder(in.Body).Decode(&ids)", ""),
        ("readJSON(in, &ids)", ""),
        ("got, err := client.Do(in)\nif err != nil { return }\njson.NewDecoder(got.Body).Decode(&ids)", ""),
        ("resp := Note{Body: []int{1, 2}}\nids = resp.Body", "refuted"),
    ],
)
def test_go(fill, status):
    assert_marks({"main.go": GO.format(fill=fill, status=status)})


def test_a_reply_in_ruby():
    source = """
    class SyncJob < ApplicationJob
      def perform
        got = Faraday.get("/ids")
        ids = JSON.parse(got.body).to_a
        ids.select { |id| ids.include?(id + 1) } # want CX-1
      end
    end
    """
    assert_marks({"app/jobs/sync_job.rb": source})


def test_the_first_parameter_of_a_handler():
    source = """
    const app = require("express")();
    app.post("/", (given, out) => {
      const ids = [...given.body.ids];
      out.json(ids.filter((id) => ids.includes(id + 1))); // want CX-1
    });
    """
    assert_marks({"app.js": source})


def test_java_goes_by_declarations():
    source = """
    class Ids extends HttpServlet {
      public void doPost(HttpServletRequest given, HttpServletResponse out) {
        List<String> ids = Arrays.asList(given.getParameterValues("id"));
        Stream<String> all = ids.stream();
        all.map(id -> ids.indexOf(id + "!")).count(); // want CX-1
        Optional<String> upstream = first();
        upstream.map(id -> ids.indexOf(id + "!"));
      }
    }
    """
    assert_marks({"Ids.java": source})


def test_a_comment_makes_no_relation():
    source = """
    class Order(models.Model):
        tags = ArrayField(  # Not a ManyToManyField.
            help_text="Was a ManyToManyField",
        )
    """
    project = Project.of(snapshot_of({"models.py": "from django.db import models\n" + dedent(source)}))
    assert not project.relations.is_to_many("tags", project.index.lane("python"))
