import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.provider import failure

ROW = {"prompt": "What is 6 * 7?", "format": "math", "answers": {"x": "42", "y": "It is 42.", "z": "41"}}


def decide(server, **fields):
    return server.http.post("/v1/decide", json=ROW | fields).raise_for_status().json()


def reputations(server):
    return {agent["name"]: agent["reputation"] for agent in server.http.get("/v1/agents").json()["data"]}


def test_decide_calls_no_model_and_keeps_the_evidence(serve):
    server = serve("Oslo")
    decision = decide(server, id="sums/7", ratings=[{"rater": "x", "agent": "z", "score": 0.1}])
    assert (decision["id"], decision["answer"], decision["usage"]["calls"]) == ("sums/7", "42", 0)
    assert not server.provider.requests

    stored = server.http.get("/v1/decisions/sums%2F7").json()
    assert stored.items() >= decision.items()
    assert [turn["text"] for turn in stored["transcript"][0]] == ["42", "It is 42.", "41"]
    assert stored["ratings"] == [{"rater": "x", "agent": "z", "score": 0.1, "layer": 0}]


def test_a_completions_id_takes_feedback_which_counts_once(serve):
    server = serve("Bergen", "Bergen", "Oslo", options={"method": "beta"})
    feedback = {"id": server.chat().json()["id"], "truth": "Oslo"}
    assert reputations(server)["a"] > reputations(server)["c"]

    reply = server.http.post("/v1/feedback", json=feedback).json()
    assert reply["feedback"] == {"truth": "Oslo", "correct": False}
    learned = reputations(server)
    assert learned["c"] > learned["a"]
    server.http.post("/v1/feedback", json=feedback)
    assert reputations(server) == learned


def test_the_latest_thumb_counts(serve):
    server = serve("Oslo", "Oslo", "Bergen", options={"method": "beta"})
    id, after = server.chat().json()["id"], {}
    for correct in (True, False):
        reply = server.http.post("/v1/feedback", json={"id": id, "correct": correct}).json()
        assert reply["feedback"] == {"truth": None, "correct": correct}
        after[correct] = reputations(server)["a"]
    assert after[False] < 0.5 < after[True]


def test_mistakes_have_openais_shape_and_statuses(serve):
    server = serve("Oslo")
    id = decide(server)["id"]
    for verb, path, body, status, named in [
        ("POST", "/v1/feedback", {"id": "nobody", "truth": "1"}, 404, "no decision"),
        ("POST", "/v1/feedback", {"id": id}, 400, "either"),
        ("POST", "/v1/feedback", {"id": id, "truth": "1", "correct": True}, 400, "not both"),
        ("POST", "/v1/feedback", {"id": id, "truth": {"a": 1}}, 400, "not a number"),
        ("POST", "/v1/explain", {"id": id, "by": "magic"}, 400, "shapley"),
        ("POST", "/v1/decide", {"prompt": "Why?"}, 400, "answers is missing"),
        ("GET", "/v1/decisions/nobody", None, 404, "no decision"),
        ("GET", "/v1/decisions?limit=0", None, 400, "limit"),
        ("GET", "/v1/agents?method=best", None, 400, "best"),
        ("POST", "/v1/embeddings", {}, 404, "/docs"),
        ("GET", "/v1/chat/completions", None, 405, "/docs"),
    ]:
        reply = server.http.request(verb, path, json=body)
        error = reply.json()["error"]
        assert (reply.status_code, set(error)) == (status, {"message", "type", "param", "code"}), path
        assert named in error["message"]


def test_decisions_are_paged_searched_and_queued_for_review(serve):
    server = serve("Oslo")
    decide(server, id="sure", answers={"x": "42", "y": "42"})
    decide(server, id="split", answers={"x": "42", "y": "41"}, prompt="What is six times seven?")
    decide(server, id="known", truth=42, method="beta")
    decide(server, id="likely")

    def listed(**query):
        page = server.http.get("/v1/decisions", params=query).json()
        return [each["id"] for each in page["data"]], page["total"], page["has_more"]

    assert listed(limit=3) == (["likely", "known", "split"], 4, True)
    assert listed(limit=3, offset=3) == (["sure"], 4, False)
    assert listed(search="SEVEN six") == (["split"], 1, False)
    assert listed(method="beta") == (["known"], 1, False)
    assert listed(unreviewed=True) == (["split", "likely", "sure"], 3, False)


def test_explain_names_the_agent_that_the_answer_rested_on(serve):
    server = serve("Oslo")
    id = decide(server, answers={"x": "42", "y": "I cannot say."}, truth=42)["id"]
    explanation = server.http.post("/v1/explain", json={"id": id}).json()
    assert explanation["measure"] == "contribution"
    assert {each["name"]: each["effect"] for each in explanation["agents"]} == {"x": 1, "y": 0}


def test_explaining_a_debate_asks_the_others_again(serve):
    server = serve("Answer: 4", "Answer: 4", "Answer: 5")
    id = server.chat("What is 2 + 2?", model="debate", weighin={"rounds": 1}).json()["id"]
    before = len(server.provider.requests)
    explanation = server.http.post("/v1/explain", json={"id": id, "by": "introspec", "agent": "c"}).json()
    assert explanation["usage"]["calls"] == len(server.provider.requests) - before == 2


def test_agents_show_cost_availability_and_worth(serve):
    server = serve("Oslo", failure(401), price={"input": 100, "output": 200})
    server.chat()
    agents = {agent["name"]: agent for agent in server.http.get("/v1/agents").json()["data"]}
    assert (agents["a"]["availability"], agents["b"]["availability"]) == (1, 0)
    assert (agents["a"]["cost"], agents["a"]["worth"]["effect"]["mean"]) == (pytest.approx(0.002), 1)


def test_a_completion_keeps_its_user_and_can_be_exported_retracted_and_forgotten(serve):
    server = serve("Oslo")
    decision = server.chat(user="ann", metadata={"ticket": "7"}).json()["weighin"]
    assert (decision["user"], decision["metadata"]) == ("ann", {"ticket": "7"})

    def exported():
        return [json.loads(line) for line in server.http.get("/v1/export").text.splitlines()]

    server.http.post("/v1/feedback", json={"id": decision["ref"], "truth": "Bergen"})
    assert [(row["final"], row["source"], row["user"]) for row in exported()] == [("Bergen", "person", "ann")]
    assert (
        server.http.post("/v1/feedback", json={"id": decision["ref"], "retract": True}).json()["feedback"]
        is None
    )
    assert server.http.get("/v1/export?batch=none").status_code == 400
    assert server.http.post("/v1/forget", json={}).status_code == 400
    server.http.post("/v1/feedback", json={"id": decision["ref"], "truth": "Oslo"})
    assert server.http.post("/v1/forget", json={"user": "ann"}).json() == {"forgotten": 1}
    assert exported() == []
    left = server.http.get(f"/v1/decisions/{decision['ref']}")
    assert "Oslo" not in left.text and left.json()["feedback"] == {"truth": None, "correct": True}


def test_a_chat_says_the_answer_that_was_voted_in_parts(serve):
    server = serve("joy, grief", "joy, fear", "joy, love")
    reply = server.chat(weighin={"format": "labels", "choices": ["joy", "grief", "fear", "love"]}).json()
    assert (reply["weighin"]["answer"], reply["choices"][0]["message"]["content"]) == (["joy"], "joy")


def test_a_schema_that_takes_for_ever_gets_a_400_while_others_are_served(serve):
    server = serve("Oslo")
    links = {f"d{n}": {"anyOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(40)}
    schema = {"$ref": "#/$defs/d0", "$defs": links | {"d40": {"type": "string"}}}
    with ThreadPoolExecutor(1) as other:
        row = {"prompt": "q", "schema": schema, "answers": {"a": "{}"}}
        slow, served = other.submit(server.http.post, "/v1/decide", json=row), 0
        while not slow.done():
            served += server.chat().is_success
    assert (slow.result().status_code, slow.result().json()["error"]["code"]) == (400, "invalid_value")
    assert served > 3
    assert server.chat(weighin={"schema": schema}).json()["weighin"]["status"] == "no_answer"
