"""The server's own description, and Schemathesis on it. WEIGHIN_FUZZ_EXAMPLES makes the run longer."""

import os
from collections import Counter

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

EXAMPLES = int(os.environ.get("WEIGHIN_FUZZ_EXAMPLES", 6))  # for each route


def test_every_field_parameter_and_choice_has_a_meaning(serve):
    described = serve("Oslo").http.get("/openapi.json").json()
    fields = {
        f"{shape}.{name}": field
        for shape, schema in described["components"]["schemas"].items()
        for name, field in (schema.get("properties") or {"": schema}).items()
    } | {
        f"{verb} {path} {parameter['name']}": parameter["schema"]
        for path, routes in described["paths"].items()
        for verb, route in routes.items()
        for parameter in route.get("parameters", ())
    }
    assert {"Usage.cost", "get /v1/decisions status"} <= fields.keys()
    unexplained = [name for name, field in fields.items() if not field.get("description")]
    assert not unexplained, "write the meaning as a string on the line below the field"
    unnamed = [
        (name, value)
        for name, field in fields.items()
        for side in field.get("anyOf", [field])
        for value in side.get("enum", ())
        if value not in field["description"]
    ]
    assert not unnamed, "say what each value means"


def aimed(case, decision):
    """With names that exist, or nearly every request would end at a 404."""
    if isinstance(case.body, dict):
        known = {"model": "weighin", "id": decision, "method": "auto", "format": "text", "by": "shapley"}
        if case.path in ("/v1/chat/completions", "/v1/responses", "/v1/messages"):
            case.body.pop("weighin", None)
            case.body.pop("previous_response_id", None)
        case.body |= {name: value for name, value in known.items() if name in case.body}
    if "id" in (case.path_parameters or ()):
        case.path_parameters["id"] = decision
    return case


@pytest.mark.timeout(300 + 10 * EXAMPLES)
def test_schemathesis_finds_no_server_error_and_no_undescribed_reply(serve, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    schemathesis = pytest.importorskip("schemathesis")
    from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

    server = serve("Oslo", "Oslo", "Bergen")
    decision = server.chat().json()["id"]
    schema = schemathesis.openapi.from_dict(server.http.get("/openapi.json").json())
    checks = [schemathesis.checks.not_a_server_error, content_type_conformance, response_schema_conformance]
    statuses = Counter()

    def fuzz(cases):
        @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(cases, st.booleans())
        def send(case, aim):
            response = (aimed(case, decision) if aim else case).call(base_url=server.url, timeout=60)
            statuses[response.status_code] += 1
            streamed = "text/event-stream" in str(response.headers.get("content-type"))
            assert b"internal_error" not in response.content
            case.validate_response(response, checks=checks[:2] if streamed else checks)

        send()

    for found in schema.get_all_operations():
        operation = found.ok()
        fuzz(operation.as_strategy())
        if operation.method.lower() == "post":
            fuzz(operation.as_strategy(generation_mode=schemathesis.GenerationMode.NEGATIVE))
    print(f"{statuses.total()} requests: {dict(statuses)}")
    assert statuses[200] and statuses[400]
