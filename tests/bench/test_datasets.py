import gzip
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.recordings import one_task, sums, write_recording
from weighin import Team
from weighin.bench.datasets.graded import load_dataset
from weighin.bench.datasets.labelled import find_recording, load_labelled
from weighin.bench.disk import cache_file, cached
from weighin.core import InputError

TASK = {"id": 1, "prompt": "1 + 1?", "format": "math", "gold": "2"}
REPLY = {"task": 1, "model": "a", "text": "2"}


def test_replies_are_compared_together_and_graded(tmp_path):
    replies = {"a": "Answer: 7/2", "b": "So it is 3.5", "c": "Answer: 3", "d": "Hard to tell."}
    answers = load_dataset(one_task(tmp_path, replies, format="math", gold="3.5")).tasks[0].answers
    assert answers["a"].key == answers["b"].key != answers["c"].key
    assert answers["d"].key is None
    assert [answer.grade for answer in answers.values()] == [1, 1, 0, 0]


def test_unmeasured_usage_is_estimated_at_list_price_and_unknown_is_not_zero(tmp_path):
    dataset = load_dataset(one_task(tmp_path, {"gpt-4o": "2", "homemade": "2"}, format="math", gold="2"))
    assert dataset.mean_cost["gpt-4o"] > 0
    assert dataset.mean_cost["homemade"] is None
    assert dataset.tasks[0].answers["homemade"].usage.estimated


def test_a_billed_cost_is_used_in_place_of_the_list_price(tmp_path):
    replies = [REPLY | {"model": "gpt-4o", "cost": 0.25}, REPLY | {"cost": 0}]
    dataset = load_dataset(write_recording(tmp_path / "billed", [TASK], replies))
    assert dataset.mean_cost == {"gpt-4o": 0.25, "a": 0}
    assert dataset.prices == {"gpt-4o": None, "a": None}
    with pytest.raises(InputError, match="'cost' must be a number"):
        load_dataset(write_recording(tmp_path / "bad", [TASK], [REPLY | {"cost": "0.25"}]))


def test_a_recording_is_read_once_and_again_when_it_changes(tmp_path, monkeypatch):
    first = load_dataset(one_task(tmp_path, {"a": "Answer: 2"}, format="math", gold="2"))
    with monkeypatch.context() as patch:
        patch.setattr("weighin.bench.datasets.graded.mark", None)
        assert load_dataset(tmp_path) == first
    assert load_dataset(one_task(tmp_path, {"a": "Answer: 2"}, format="math", gold="3")).accuracy == {"a": 0}


def test_new_code_gets_a_new_cache_unless_a_stale_one_is_asked_for(monkeypatch):
    old = cache_file("x", inputs="data", code="old")
    cached(old, ["1"], str)
    assert cache_file("x", inputs="data", code="new") != old
    monkeypatch.setenv("WEIGHIN_STALE_CACHE", "1")
    assert cache_file("x", inputs="data", code="new") == old
    assert cache_file("x", inputs="other", code="new") != old


def test_the_cache_computes_each_task_once_and_survives_a_torn_line(tmp_path):
    path, computed = tmp_path / "cache.jsonl", []
    path.write_text('{"id": "a", "value": "kept"}\n{"id": "b", "val')

    def compute(task):
        computed.append(task)
        time.sleep(0.02)
        return task.upper()

    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda _: cached(path, ["a", "b", "c"], compute), range(2)))
    assert results == [{"a": "kept", "b": "B", "c": "C"}] * 2
    assert computed == ["b", "c"]


def test_the_split_is_disjoint_and_does_not_move_when_tasks_are_added(tmp_path):
    small, large = load_labelled(sums(tmp_path / "a", 40)), load_labelled(sums(tmp_path / "b", 80))
    assert sorted(large.ids("tune") + large.ids("test")) == sorted(large.ids())
    assert set() < set(small.ids("tune")) < set(large.ids("tune"))
    assert set(small.ids("test")) < set(large.ids("test"))


def test_samples_are_clones_and_ratings_are_scaled(tmp_path):
    replies = [REPLY | {"sample": 0}, REPLY | {"sample": 1}]
    ratings = [{"task": 1, "rater": "b", "model": "a", "score": 4, "scale_max": 5}]
    recording = load_labelled(write_recording(tmp_path, [TASK], replies, ratings))
    assert recording.groups == {"a#0": "a", "a#1": "a"}
    assert recording.ratings["1"][0].score == 0.75


@pytest.mark.parametrize(
    ("tasks", "replies", "message"),
    [
        ([TASK], [{"task": 1, "model": "a"}], "line 1: no 'text'"),
        ([TASK], [REPLY, [1]], "line 2: not a JSON object"),
        ([TASK], [REPLY | {"task": 2}], "task 2, which is not in"),
        ([TASK], [REPLY | {"round": 0}], "holds debates"),
        ([TASK], [REPLY | {"usage": {"dollars": 1}}], "dollars"),
        ([TASK], [REPLY | {"usage": {"calls": "1"}}], "line 1: 'usage' must be an object of numbers"),
        ([TASK], [REPLY | {"usage": {"cost": float("nan")}}], "'usage' must be"),
        ([TASK], [REPLY | {"model": None}], "'model' must be a name"),
        ([TASK | {"prompt": None}], [REPLY], "'prompt' must be text"),
        ([TASK | {"choices": "Oslo, Bern"}], [REPLY], "'choices' must be a list"),
        ([TASK], [], "is empty"),
        ([TASK, TASK], [REPLY], "make ids unique"),
        ([TASK | {"gold": None}], [REPLY], "needs right answers"),
        ([TASK | {"format": "maths"}], [REPLY], "unknown format"),
        (None, [REPLY], "is not a recording"),
    ],
)
def test_a_bad_recording_is_refused_with_the_cause(tmp_path, tasks, replies, message):
    with pytest.raises(InputError, match=message):
        load_dataset(write_recording(tmp_path, tasks, replies))


def test_an_id_with_a_point_is_the_same_id_and_an_unknown_cost_is_null(tmp_path):
    reply = REPLY | {"task": 1.0, "usage": {"calls": 1, "cost": None, "estimated": True}}
    assert load_labelled(write_recording(tmp_path, [TASK], [reply])).responses["1"]["a"].usage.cost is None


def test_a_score_that_is_no_number_is_refused(tmp_path):
    rating = {"task": 1, "rater": "b", "model": "a", "score": "n/a"}
    with pytest.raises(InputError, match="line 1: 'score' must be a number"):
        load_labelled(write_recording(tmp_path, [TASK], [REPLY], [rating]))


def test_a_truncated_archive_is_refused(tmp_path):
    write_recording(tmp_path, [TASK], None)
    (tmp_path / "responses.jsonl.gz").write_bytes(gzip.compress(b"\n" * 999)[:-9])
    with pytest.raises(InputError, match="cannot read"):
        load_labelled(tmp_path)


def test_a_missing_recording_lists_those_that_are_there(tmp_path):
    sums(tmp_path / "recordings" / "sums", 1)
    with pytest.raises(InputError, match="use one of: sums"):
        find_recording("products", tmp_path)


async def played(model):
    with Team([model], method="majority") as team:
        return (await team.aask("1 + 1?", format="math", id="1")).answer


async def test_an_agent_and_a_benchmark_both_take_the_retry_of_a_failed_call(tmp_path):
    write_recording(tmp_path, [TASK], [REPLY | {"text": "", "error": "busy"}, REPLY])
    assert await played(f"recording:{tmp_path}") == load_dataset(tmp_path).tasks[0].answers["a"].value == "2"


@pytest.mark.parametrize(
    ("tasks", "replies"),
    [
        (None, [{"task": 1, "text": "2"}]),
        ([{"id": 1, "prompt": "1 + 1?"}] * 2, [REPLY, REPLY | {"task": 2, "text": None}]),
        ([TASK], [REPLY | {"round": 0, "sample": None, "usage": "lots"}, REPLY | {"round": 1, "text": "3"}]),
    ],
)
async def test_an_agent_plays_recordings_that_are_unfit_for_a_benchmark(tmp_path, tasks, replies):
    assert await played(f"recording:{write_recording(tmp_path, tasks, replies)}") == "2"
