"""The checks that every test's traffic passes through must themselves be able to fail."""

import graphql
import pytest

from tests.standin import contract
from tests.standin.graphql_route import SCHEMA
from tests.standin.server import Exchange

pytestmark = pytest.mark.skipif(not contract.INSTALLED, reason=contract.NOT_INSTALLED)

COMMENTS = "/repos/{owner}/{repo}/issues/{issue_number}/comments"
RUN = "/repos/{owner}/{repo}/check-runs/{check_run_id}"


@pytest.mark.parametrize(
    ("exchange", "fault"),
    [
        (Exchange("POST", COMMENTS + "/new", "", {}, None), "no such operation"),
        (Exchange("GET", COMMENTS, "", {"author": "me"}, None), "unknown parameter author"),
        (Exchange("POST", COMMENTS, "", {}, {}), "'body' is a required property"),
        (Exchange("PATCH", RUN, "", {}, {"conclusion": "fine"}), "'fine' is not one of"),
        (Exchange("PATCH", RUN, "", {}, {"output": {"summary": "", "sumary": ""}}), "'sumary' was unexpected"),
        (Exchange("GET", COMMENTS, "", {}, None, 200, b'[{"id": "1"}]'), "not of type 'integer'"),
        (Exchange("GET", COMMENTS, "", {}, None, 200, b'[{"invented": 1}]'), "'invented' was unexpected"),
        (Exchange("POST", "/graphql", "", {}, {"query": "{ viewer { nickname } }"}), "Cannot query field"),
    ],
    ids=range(8),
)
def test_a_departure_from_githubs_description_is_caught(exchange, fault):
    assert fault in " ".join(contract.violations(exchange))


def test_the_stand_ins_graphql_fields_are_githubs():
    real = contract.graphql_schema().type_map
    for name, kind in SCHEMA.type_map.items():
        for field, ours in kind.fields.items() if graphql.is_object_type(kind) and name[0] != "_" else ():
            theirs = real[name].fields[field]
            assert str(ours.type) == str(theirs.type), f"{name}.{field}"
            assert all(str(each.type) == str(theirs.args[key].type) for key, each in ours.args.items())
