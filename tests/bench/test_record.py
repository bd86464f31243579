import json

import pytest
from filelock import FileLock

from tests.support.provider import FakeProvider, failure
from weighin.bench.datasets.labelled import load_labelled
from weighin.bench.recorded_team import team_stream
from weighin.core import BudgetError, InputError


def reply(body):
    """Model `good` answers 7 and `bad` 8. Asked to rate, both give 90."""
    if "<score>" in body["messages"][-1]["content"]:
        return "Reply 1: 90"
    return {"good": "Answer: 7", "bad": "Answer: 8"}[body["model"]]


@pytest.fixture
def provider():
    with FakeProvider(reply) as provider:
        yield provider


@pytest.fixture
def record(bench, provider, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words, tasks=3, prompt="What is 3 + 4?", truth="7", second="bad"):
        rows = [{"id": n, "prompt": f"{n}. {prompt}", "format": "math", "truth": truth} for n in range(tasks)]
        (tmp_path / "mine.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        agent = (
            '[[agents]]\nname = "{}"\nmodel = "{}"\nbase_url = "{}"\nprice = {{input = 100, output = 200}}\n'
        )
        agents = agent.format("a", "good", provider.url) + agent.format("b", second, provider.url)
        (tmp_path / "team.toml").write_text(agents)
        files = (tmp_path / "mine.jsonl", "--config", tmp_path / "team.toml", "--out", tmp_path / "out")
        return bench("record", *files, *words)

    return run


def test_a_team_is_recorded_once_and_replayed_for_free(record, bench, provider, tmp_path):
    assert "6 calls, cost $0.012" in record().output
    assert "0 calls" in record().output
    lines = bench("replay", tmp_path / "out", "--json").stdout.splitlines()
    rows = {row["method"]: row for row in map(json.loads, lines)}
    assert (rows["a (alone)"]["accuracy"]["mean"], rows["b (alone)"]["accuracy"]["mean"]) == (1, 0)
    assert (rows["majority"]["tokens"], rows["majority"]["cost"]) == (30, pytest.approx(0.004))
    assert len(provider.requests) == 6


def test_the_order_in_which_replies_arrived_does_not_change_the_seating(record, tmp_path):
    record()
    seats, file = team_stream(tmp_path / "out", (), None, ()).models, tmp_path / "out" / "responses.jsonl"
    for order in (sorted, lambda lines: sorted(lines, reverse=True)):
        file.write_text("".join(order(file.read_text().splitlines(keepends=True))))
        assert team_stream(tmp_path / "out", (), None, ()).models == seats


def test_it_resumes_after_a_crash_and_takes_new_tasks(record, provider, tmp_path):
    record()
    responses = tmp_path / "out" / "responses.jsonl"
    responses.write_bytes(responses.read_bytes()[:-20])
    assert "3 calls" in record(tasks=4).output
    assert [len(each) for each in load_labelled(tmp_path / "out").responses.values()] == [2] * 4


def test_a_failed_call_is_kept_as_one_and_retried(record, provider, tmp_path):
    def errors():
        return [each["b"].error for each in load_labelled(tmp_path / "out").responses.values()]

    provider.script = [lambda body: failure(404, "retired") if body["model"] == "bad" else reply(body)]
    failed = record()
    assert (failed.exit_code, "retired" in failed.output, all(errors())) == (1, True, True)
    provider.script = [reply]
    assert "3 calls" in record().output
    assert not any(errors())


def test_ratings_can_be_added_later(record, tmp_path):
    record()
    assert "6 calls" in record("--ratings").output
    assert "0 calls" in record("--ratings").output
    ratings = load_labelled(tmp_path / "out").ratings["0"]
    assert {(r.rater, r.agent, r.score) for r in ratings} == {("a", "b", 0.9), ("b", "a", 0.9)}


def test_a_budget_stops_it_and_leaves_no_false_failures(record, provider, tmp_path):
    with pytest.raises(BudgetError):
        record("--budget", 0.000001)
    assert not provider.requests
    assert not (tmp_path / "out" / "responses.jsonl").read_text()


def test_what_would_mix_two_recordings_is_refused(record, provider, tmp_path):
    record()
    with pytest.raises(InputError, match="has changed since"):
        record(prompt="What is 2 + 5?")
    with pytest.raises(InputError, match="was recorded as model 'bad'"):
        record(second="good")
    with FileLock(tmp_path / "out" / ".lock"), pytest.raises(InputError, match="another process"):
        record()
    record(truth="8")
    assert load_labelled(tmp_path / "out").examples["0"].truth == "8"
    assert len(provider.requests) == 6


def test_a_task_without_truth_is_refused_before_any_call(record, provider):
    with pytest.raises(InputError, match="has no truth"):
        record(truth=None)
    assert not provider.requests


def test_a_spreadsheet_is_recorded_and_a_bad_row_is_named(record, bench, tmp_path):
    record()
    (tmp_path / "sums.csv").write_text("Question;Answer\nWhat is 3 + 4?;7\n")
    bench("record", "sums.csv", "--config", "team.toml")
    assert load_labelled(tmp_path / "sums-recording").examples["1"].truth == "7"
    (tmp_path / "sums.csv").write_text("Question;Answer\nWhat is 3 + 4?;7\n;8\n")
    with pytest.raises(InputError, match=r"sums\.csv, line 3"):
        bench("record", "sums.csv", "--config", "team.toml")
