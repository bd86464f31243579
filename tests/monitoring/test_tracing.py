import json
import os
import subprocess
import sys
from collections import Counter

import pytest
from opentelemetry import trace
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.trace import SpanKind, StatusCode

from tests.support.advisers import FINE, TIDY, Adviser, seated
from tests.support.cli import weighin, write_config, write_rows
from tests.support.provider import HANG, FakeProvider, completion, failure
from tests.support.receiver import receiving
from tests.support.server import chat_body, server_thread
from weighin import Agent, BudgetError, InputError, Team
from weighin.plugins import variant
from weighin.providers import enlist
from weighin.tracing.attributes import of_member
from weighin.tracing.export import own_provider

PRICE = {"input": 1000, "output": 2000}
TRACE, PARENT = "12345678" * 4, "abcdef01" * 2
TRACEPARENT = f"00-{TRACE}-{PARENT}-01"


@pytest.fixture(autouse=True)
def _no_settings_of_the_machine(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("OTEL_", "TRACEPARENT"))]:
        monkeypatch.delenv(name)
    own_provider.cache_clear()
    yield
    own_provider.cache_clear()


@pytest.fixture
def spans(monkeypatch):
    """Gives the finished spans of an application that has its own provider."""
    provider, kept = TracerProvider(shutdown_on_exit=False), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(kept))
    monkeypatch.setattr(trace, "get_tracer_provider", lambda: provider)  # the real one is set only once
    return kept.get_finished_spans


def named(spans, name):
    [span] = [each for each in spans if each.name == name]
    return span


def under(spans, parent):
    return [each for each in spans if each.parent and each.parent.span_id == parent.context.span_id]


def purposes(spans):
    return Counter(each.attributes.get("weighin.purpose") for each in spans)


def exported(collector):
    """The service's name, and the spans."""
    batches = [
        each
        for post in collector.posts
        for each in ExportTraceServiceRequest.FromString(post.body).resource_spans
    ]
    resource = {each.key: each.value.string_value for each in batches[0].resource.attributes}
    return resource["service.name"], [
        s for each in batches for scope in each.scope_spans for s in scope.spans
    ]


def test_a_question_and_its_calls_nest_under_the_callers_span(spans):
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "prompt_tokens_details": {"cached_tokens": 4}}
    with FakeProvider(completion("Answer: 42", usage=usage)) as provider:
        agents = [
            Agent("gpt-x", name="hosted", base_url=provider.url, price=PRICE, temperature=0, max_tokens=50),
            Agent(lambda prompt: "42", name="local", price=0),
        ]
        with trace.get_tracer("app").start_as_current_span("request"):
            team = Team(agents, name="support", method="majority", tracing=True)
            decision = team.ask("What is 12 + 30?", format="math", domain="sums")
    [question] = under(spans(), named(spans(), "request"))
    assert (question.name, question.kind) == ("invoke_workflow support", SpanKind.INTERNAL)
    assert dict(question.attributes) == {
        "gen_ai.operation.name": "invoke_workflow",
        "gen_ai.agent.name": "support",
        "weighin.team": "support",
        "weighin.method": "majority",
        "weighin.format": "math",
        "weighin.domain": "sums",
        "weighin.ref": decision.ref,
        "weighin.status": "ok",
        "weighin.confidence": decision.confidence,
        "weighin.agent": decision.agent,
        "weighin.calls": 2,
        "weighin.total_cost": pytest.approx(0.02),
    }
    hosted, local = (named(under(spans(), question), name) for name in ("chat gpt-x", "chat function"))
    assert (hosted.kind, local.kind) == (SpanKind.CLIENT, SpanKind.INTERNAL)
    assert dict(hosted.attributes) == {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "openai",
        "gen_ai.request.model": "gpt-x",
        "gen_ai.request.temperature": 0.0,
        "gen_ai.request.max_tokens": 50,
        "gen_ai.response.finish_reasons": ("stop",),
        "gen_ai.usage.input_tokens": 10,
        "gen_ai.usage.output_tokens": 5,
        "gen_ai.usage.cache_read.input_tokens": 4,
        "server.address": "127.0.0.1",
        "server.port": int(provider.url.split(":")[2].removesuffix("/v1")),
        "weighin.team": "support",
        "weighin.agent": "hosted",
        "weighin.purpose": "answer",
        "weighin.cost": pytest.approx(0.02),
        "weighin.usage.estimated": False,
    }


@pytest.mark.parametrize(
    ("model", "operation", "provider", "address"),
    [
        ("gemini-3.8-flash", "chat", "gcp.gemini", "generativelanguage.googleapis.com"),
        ("anthropic-native:claude-haiku-5-5", "chat", "anthropic", "api.anthropic.com"),
        ("bedrock:amazon.nova", "chat", "aws.bedrock", None),
        ("ollama:llama3.2", "chat", "ollama", "localhost"),
        ("./small.gguf", "chat", "embedded", None),
        ("a2a:https://agent.example", "invoke_agent", "a2a", "agent.example"),
    ],
)
def test_each_kind_of_model_has_the_conventions_name(model, operation, provider, address):
    known = of_member(enlist([Agent(model)])[0])  # which calls nothing
    names = ("gen_ai.operation.name", "gen_ai.provider.name", "server.address")
    assert tuple(map(known.get, names)) == (operation, provider, address)


def test_a_team_that_an_agent_asks_nests_under_that_call(spans):
    inner = Team([lambda prompt: "42"], name="inner", method="majority", tracing=True)

    async def delegate(prompt):
        return inner.ask(prompt).text

    Team([delegate], method="majority", tracing=True).ask("What is 12 + 30?")
    assert under(spans(), named(spans(), "chat delegate")) == [named(spans(), "invoke_workflow inner")]


@pytest.mark.parametrize(
    ("settings", "purpose"),
    [
        ({"method": "debate"}, "debate"),
        ({"method": "drf"}, "rate"),
        ({"method": "minirep", "verifier": "a"}, "verify"),
        ({"method": "council"}, "chair"),
    ],
)
def test_every_call_has_a_span(spans, settings, purpose):
    agents = [Agent(lambda prompt, n=n: f"Answer: {n}", name=name) for n, name in enumerate("abc")]
    decision = Team(agents, tracing=True, **settings).ask("Pick a number.", format="math")
    calls = under(spans(), named(spans(), "invoke_workflow default"))
    assert len(calls) == decision.usage.calls and purposes(calls)[purpose]


def test_an_audit_follows_its_question_and_a_stream_is_timed(spans):
    method = variant("route", "audited", audits=100)
    with FakeProvider(TIDY) as provider:
        agents = [Agent(name, base_url=provider.url, price=0) for name in "ab"]
        with Team(agents, method=method, tracing=True) as team:
            decision = team.ask("Review this.", on_text=(pieces := []).append)
    call, audit = under(spans(), named(spans(), "invoke_workflow default"))
    assert "".join(pieces) == TIDY and call.attributes["gen_ai.request.stream"]
    assert (
        0 < call.attributes["gen_ai.response.time_to_first_chunk"] < (call.end_time - call.start_time) / 1e9
    )
    assert (audit.name, audit.attributes["weighin.ref"]) == ("audit default", decision.ref)
    assert purposes(under(spans(), audit)) == {"answer": 1}


def test_an_explanation_has_its_calls(spans):
    team = Team(seated(Adviser(TIDY), Adviser(FINE), Adviser(FINE)), method="debate", rounds=1, tracing=True)
    decision = team.ask("Review this.")
    explanation = team.explain(decision.ref, "exact")
    span = named(spans(), "explain default")
    assert span.attributes["weighin.ref"] == decision.ref
    assert len(under(spans(), span)) == explanation.usage.calls > 0


def test_failures_are_typed(spans):
    with FakeProvider(failure(401)) as refusing, FakeProvider(HANG) as hanging:
        agents = [
            Agent("a", base_url=refusing.url, price=PRICE),
            Agent("b", base_url=hanging.url, price=PRICE),
        ]
        Team(agents, method="majority", deadline=0.5, tracing=True).ask("Hello?")
        Team([Agent("c", base_url=hanging.url)], method="majority", timeout=0.05, tracing=True).ask("Hello?")
        with pytest.raises(BudgetError):
            Team(agents, name="poor", method="majority", budget=0, tracing=True).ask("Hello?")
    assert {each.name: each.attributes["error.type"] for each in spans()} == {
        "chat a": "401",
        "chat b": "deadline",
        "chat c": "timeout",
        "invoke_workflow default": "nobody_replied",
        "invoke_workflow poor": "BudgetError",
    }
    assert [each.status.status_code for each in spans()] == [StatusCode.ERROR] * 6


@pytest.mark.parametrize("with_text", [False, True])
def test_text_is_there_only_if_asked_for_and_keys_and_errors_never(spans, monkeypatch, with_text):
    def broken(prompt):
        raise ValueError("never-raised")

    monkeypatch.setenv("A_KEY", "never-key")
    with FakeProvider("private-reply") as good, FakeProvider(failure(400, "never-said")) as bad:
        agents = [
            Agent("a", base_url=f"{good.url}?key=never-query", api_key_env="A_KEY", system="private-system"),
            Agent("b", base_url=bad.url.replace("//", "//me:never-login@"), settings={"seed": "never-seed"}),
            broken,
        ]
        team = Team(agents, method="majority", tracing=True, trace_text=with_text)
        team.ask("private-prompt" + "." * 30_000, user="private-user", id="never-id", metadata="never-data")
    everything = "".join(each.to_json() for each in spans())
    assert len(spans()) == 4 and "never-" not in everything and ("private-" in everything) == with_text
    if with_text:
        question, call = (
            named(spans(), "invoke_workflow default").attributes,
            named(spans(), "chat a").attributes,
        )
        system, user = json.loads(call["gen_ai.input.messages"])
        assert system == {"role": "system", "parts": [{"type": "text", "content": "private-system"}]}
        assert len(user["parts"][0]["content"]) == 20_001 and question["user.id"] == "private-user"
        assert question["gen_ai.output.messages"] == call["gen_ai.output.messages"]
        assert json.loads(call["gen_ai.output.messages"]) == [
            {
                "role": "assistant",
                "parts": [{"type": "text", "content": "private-reply"}],
                "finish_reason": "stop",
            }
        ]


def test_without_the_setting_nothing_of_opentelemetry_is_imported(monkeypatch):
    program = (
        "import sys, weighin; weighin.Team([lambda prompt: '4'], method='majority').ask('2 + 2?');"
        "assert not [name for name in sys.modules if name.startswith('opentelemetry')]"
    )
    with receiving() as collector:
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url)
        subprocess.run([sys.executable, "-c", program], check=True)
    assert collector.posts == []


def test_the_server_joins_a_trace_and_exports_only_its_own_spans(monkeypatch):
    with receiving() as collector:
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url)
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", "x-tenant=ours")
        with server_thread([Agent(lambda prompt: "Oslo")], tracing=True) as server:
            for header, stream in ((TRACEPARENT, False), (TRACEPARENT, True), ("nonsense", False)):
                body, headers = chat_body(stream=stream), {"traceparent": header}
                server.http.post("/v1/chat/completions", json=body, headers=headers).raise_for_status()
            server.http.get("/v1/decisions?q=private")
    service, spans = exported(collector)
    questions = [each for each in spans if each.name == "invoke_workflow default"]
    assert (service, len(spans)) == ("weighin", 6)
    assert [each.parent_span_id.hex() for each in questions] == [PARENT, PARENT, ""]
    assert (collector.posts[0].path, collector.posts[0].headers["x-tenant"]) == ("/v1/traces", "ours")


def test_a_run_joins_its_parents_trace_and_exports_before_it_exits(tmp_path, monkeypatch):
    with receiving() as collector, FakeProvider() as provider:
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", f"{collector.url}/spans")
        monkeypatch.setenv("OTEL_SERVICE_NAME", "nightly")
        monkeypatch.setenv("TRACEPARENT", TRACEPARENT)
        write_config(tmp_path, provider.url, "ab", 'method = "majority"\ntracing = true')
        rows = write_rows(tmp_path / "rows.jsonl", [{"prompt": "One?"}, {"prompt": "Two?"}])
        assert weighin("run", rows, cwd=tmp_path).code == 0
    service, spans = exported(collector)
    assert (service, {each.trace_id.hex() for each in spans}) == ("nightly", {TRACE})
    assert Counter(each.name for each in spans) == {"invoke_workflow default": 2, "chat a": 2, "chat b": 2}


def test_no_endpoint_is_assumed(caplog):
    assert own_provider() is None
    assert "set OTEL_EXPORTER_OTLP_ENDPOINT" in caplog.text
    assert Team([lambda prompt: "4"], method="majority", tracing=True).ask("2 + 2?").text == "4"


@pytest.mark.parametrize(
    ("variable", "value", "fix"),
    [
        ("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc", "set it to http/protobuf"),
        ("OTEL_TRACES_EXPORTER", "zipkin", "set it to otlp or none"),
        ("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "127.0.0.1", "TRACES_ENDPOINT must be a URL"),
        ("OTEL_BSP_MAX_QUEUE_SIZE", "-1", "check the OTEL_"),
        ("OTEL_TRACES_EXPORTER", "none", None),
        ("OTEL_SDK_DISABLED", "true", None),
    ],
)
def test_the_standard_variables_are_obeyed_or_refused(monkeypatch, variable, value, fix):
    with receiving() as collector:
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url)
        monkeypatch.setenv(variable, value)
        if fix is None:
            assert own_provider() is None
        else:
            with pytest.raises(InputError, match=fix):
                own_provider()


def test_a_server_without_the_extra_does_not_start(monkeypatch):
    monkeypatch.setitem(sys.modules, "opentelemetry.exporter.otlp.proto.http.trace_exporter", None)
    with receiving() as collector, pytest.raises(InputError, match=r"pip install '\.\[tracing\]'"):
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url)
        with server_thread([Agent(lambda prompt: "4")], tracing=True):
            pass
