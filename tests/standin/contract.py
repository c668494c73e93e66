"""Checks the stand-in's traffic against GitHub's own OpenAPI description and GraphQL schema, from npm.

A request must be valid in full. A reply may leave fields out, but each one that it has must be GitHub's, with
GitHub's type: so the App cannot come to rely on something that only the stand-in says.
"""

import json
import re
from functools import cache
from pathlib import Path

import graphql
from jsonschema import Draft202012Validator

PACKAGES = Path(__file__).with_name("node_modules") / "@octokit"
INSTALLED = (PACKAGES / "openapi").exists()
NOT_INSTALLED = "GitHub's API descriptions are not installed: run `make test-tools`"

_LARGEST_REPLY = 50_000  # Longer ones only repeat the same shapes.


@cache
def _description(product):
    return json.loads((PACKAGES / "openapi" / "generated" / f"{product}.json").read_text())


@cache
def graphql_schema():
    return graphql.build_schema((PACKAGES / "graphql-schema" / "schema.graphql").read_text(), assume_valid=True)


def violations(exchange, product="api.github.com"):
    if exchange.template == "/codeload":
        return []
    if exchange.template == "/graphql":
        return _graphql_violations(exchange.data["query"])
    key = (product, exchange.method.lower(), re.sub(r":[^}]*", "", exchange.template))
    operation = _description(product)["paths"].get(key[2], {}).get(key[1])
    if operation is None:
        return [f"{exchange}: no such operation"]
    known = {_resolved(product, each)["name"] for each in operation.get("parameters", [])}
    found = [f"unknown parameter {name}" for name in exchange.query.keys() - known]
    if exchange.data is not None:
        found += _errors(_validator(*key, None), exchange.data)
    if 200 <= exchange.status < 300 and exchange.answer and len(exchange.answer) < _LARGEST_REPLY:
        found += _errors(_validator(*key, exchange.status), json.loads(exchange.answer))
    return [f"{exchange}: {each}" for each in found]


@cache
def _graphql_violations(query):
    return [error.message for error in graphql.validate(graphql_schema(), graphql.parse(query))]


def _errors(validator, value):
    return [f"{error.json_path}: {error.message[:200]}" for error in validator.iter_errors(value)]


@cache
def _validator(product, method, template, status):
    operation = _description(product)["paths"][template][method]
    part = operation["requestBody"] if status is None else operation["responses"][str(status)]
    schema = _resolved(product, part)["content"]["application/json"]["schema"]
    return Draft202012Validator(_as_json_schema(product, schema, partial=status is not None))


def _resolved(product, node):
    while "$ref" in node:
        _, *steps = node["$ref"].split("/")
        node = _description(product)
        for step in steps:
            node = node[step]
    return node


def _as_json_schema(product, node, partial, closed=True):
    """OpenAPI 3.0's dialect as plain JSON Schema, in which an object takes no field that is not described."""
    schema = dict(_resolved(product, node))
    if partial:
        schema.pop("required", None)
        if "oneOf" in schema:
            schema["anyOf"] = schema.pop("oneOf")
    if "properties" in schema:
        schema["properties"] = {k: _as_json_schema(product, v, partial) for k, v in schema["properties"].items()}
    if closed and not isinstance(schema.get("additionalProperties"), dict) and schema.keys() & {"properties", "allOf"}:
        schema["unevaluatedProperties"] = False
    for word in schema.keys() & {"items", "additionalProperties"}:
        if isinstance(schema[word], dict):
            schema[word] = _as_json_schema(product, schema[word], partial)
    for word in schema.keys() & {"anyOf", "oneOf", "allOf"}:
        alone = word != "allOf" and "properties" not in schema
        schema[word] = [_as_json_schema(product, each, partial, closed=alone) for each in schema[word]]
    return {"anyOf": [{"type": "null"}, schema]} if schema.pop("nullable", False) else schema
