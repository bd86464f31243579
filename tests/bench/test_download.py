"""Downloads, from a loopback server of made-up rows in each upstream's layout."""

import gzip
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from weighin.bench.datasets.graded import load_dataset
from weighin.bench.datasets.task_sets import TASK_SETS, load_tasks
from weighin.core import InputError
from weighin.formats import find_format


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def replies(question, answer, said):
    return json.dumps([{"id": "x", question: "Well?", "answer": answer, "output": [said]}]).encode()


PRO = {"id": 0, "raw_problem": "def f():\n", "new_problem": "def g():\n", "test_code": "assert g()"}
GRID = {"idx": 0, "inputs": "Q?\n  choice: 2\nA:", "targets": ["2"], "multiple_choice_targets": ["1", "2"]}
PROBLEMS = [{"problem": "?", "answer": str(n), "level": n, "unique_id": str(n)} for n in (4, 3)]
UPSTREAM = {
    r"HumanEval\.jsonl\.gz": gzip.compress(
        lines({"task_id": "H/0", "prompt": "def f():\n", "test": "tests"})
    ),
    r"humaneval_pro\.json": json.dumps([PRO], indent=1).encode(),
    r"puzzle_200\.jsonl": lines(GRID),
    r"test1\.jsonl": lines(*PROBLEMS),
    r"data/test\.jsonl": lines({"question": "?", "answer": "Work.\n#### 1,200"}),
    r"test\.tsv": b'"Say ""hi"""\t1,0\tabc\n',
    r"labels\.txt": b"joy\nfear\n",
    r"_test\.csv": b'"Two\nlines?",w,x,y,z,C\n',
    r"article\.json": b'{"Ada": "- Wrote a program"}',
    r"math-l5/.*json": replies("problem", "-3", '{"answer": "-3"}'),
    r"gsm/.*json": replies("question", "# 18", '{"answer": "18"}'),
    r"crux/.*json": replies("question", "'#'", '{"answer": "\'#\'"}'),
}


class Upstream(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        body = next(body for pattern, body in UPSTREAM.items() if re.search(f"{pattern}$", self.path))
        fault = self.server.fault if len(self.server.paths) > self.server.healthy_for else None
        body = b"<html>Sign in</html>" if fault == "page" else b"" if fault == "empty" else body
        self.send_response(404 if fault == "gone" else 200)
        self.send_header("Content-Length", str(len(body) + (fault == "cut")))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Upstream) as server:
        server.paths, server.fault, server.healthy_for = [], None, 0
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def download(bench, server, tmp_path):
    mirror = f"http://127.0.0.1:{server.server_port}"
    return lambda *names: bench("download", *names, "--data", tmp_path, "--mirror", mirror)


def test_everything_is_fetched_once_at_pinned_commits_and_loads(download, server, tmp_path):
    download()
    assert all(re.match(r"/[^/]+/[^/]+/[0-9a-f]{40}/", path) for path in server.paths)
    assert {name: load_tasks(name, tmp_path)[0].truth for name in TASK_SETS} == {
        "humaneval": "tests",
        "humaneval-pro": "assert g()",
        "logic-grid": "B",
        "math": "4",
        "goemotions": ["fear", "joy"],
        "gsm8k": "1,200",
        "mmlu": "C",
        "biographies": "- Wrote a program",
        "cruxeval": "'#'",
    }
    assert len(load_tasks("math", tmp_path)) == 1
    assert load_tasks("goemotions", tmp_path)[0].task.prompt.endswith('Say "hi"')
    for name, models in (("math-l5", 41), ("gsm8k", 43), ("cruxeval", 51)):
        assert list(load_dataset(tmp_path / "recordings" / name).accuracy.values()) == [1] * models
    server.paths.clear()
    assert "mmlu: already there" in download().output
    assert not server.paths


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("gone", "status 404"),
        ("cut", "cannot fetch"),
        ("page", "something other"),
        ("empty", "something other"),
    ],
)
def test_a_failure_midway_leaves_nothing_behind(download, server, tmp_path, fault, message):
    server.fault, server.healthy_for = fault, 2
    with pytest.raises(InputError, match=message):
        download("math-l5")
    assert not list(tmp_path.rglob("*"))


def test_an_unknown_source_is_refused_before_any_request(download, server):
    with pytest.raises(InputError, match="did you mean 'gsm8k'"):
        download("math", "gsm")
    assert not server.paths


def test_a_missing_task_set_names_the_command(tmp_path):
    with pytest.raises(InputError, match="weighin bench download gsm8k"):
        load_tasks("gsm8k", tmp_path)


@pytest.mark.parametrize(
    ("name", "count"),
    [("logic-grid", 200), ("math", 262), ("goemotions", 5427), ("gsm8k", 1319), ("cruxeval", 534)],
)
def test_real_truths_given_as_replies_are_graded_right(data_folder, name, count):
    examples = load_tasks(name, data_folder)
    assert len({example.task.id for example in examples}) == count
    for example in examples[:: count // 25]:
        format = find_format(example.task.format)
        said = ", ".join(example.truth) if isinstance(example.truth, list) else example.truth
        assert format.grade(example.task, [format.read(example.task, f"Answer: {said}")], example.truth) == [
            1
        ]
