"""Go loops that go round at full speed: on a closed channel, and on an error that does not clear."""

import pytest

from tests.snippets import assert_marks

PROGRAM = """
package main

import "net/http"

func serve(w http.ResponseWriter, r *http.Request) {{
    jobs := make(chan int)
    go func() {{
        var all []string
        for {{ {mark}
            {body}
        }}
    }}()
    {after}
}}

func main() {{ http.HandleFunc("/", serve) }}
"""
CANCELLED = "select {{\ncase <-r.Context().Done():\n{}\ncase job := <-jobs:\nrun(job)\n}}"
DRAINED = "select {{\ncase job, open := <-jobs:\nif !open {{ {} }}\nrun(job)\n}}"
LISTED = "names, err := folder.Names()\nall = append(all, names...)\nif err == nil {{ break }}\n{}"


@pytest.mark.parametrize(
    ("body", "after", "spins"),
    [
        (CANCELLED.format("break"), "", True),
        (CANCELLED.format("return"), "", False),
        (CANCELLED.format("log.Fatal(1)"), "", False),
        (DRAINED.format("continue"), "close(jobs)", True),
        (DRAINED.format("continue"), "", False),
        (DRAINED.format("return"), "close(jobs)", False),
        (DRAINED.format("jobs = nil"), "close(jobs)", False),
        (LISTED.format("log.Print(err)"), "", True),
        (LISTED.format("time.Sleep(time.Second)"), "", False),
        (LISTED.format("if len(names) == 0 { break }"), "", False),
    ],
)
def test_a_loop_that_neither_waits_nor_leaves(body, after, spins):
    mark = "// want RC-4 unconfirmed" if spins else ""
    assert_marks({"main.go": PROGRAM.format(body=body, after=after, mark=mark)})
