from benchmarks import codet
from benchmarks.remembered_runs import remembered_runs
from tests.support.recordings import one_task
from tests.support.sandbox import DOUBLE, needs_sandbox
from weighin.bench.datasets.graded import load_dataset
from weighin.formats.code.examples import called_examples
from weighin.runtime.sandbox import launch

REPLIES = {"a": "return 2 * n", "b": "return n * n", "c": "return n ** 2"}


def test_every_task_has_five_written_tests_that_can_be_read():
    assert list(codet.WRITTEN) == [f"HumanEval/{number}" for number in range(164)]
    for tests in codet.WRITTEN.values():
        assert [bool(test.expected) for _, test in called_examples(tests)] == [True] * 5


@needs_sandbox
def test_written_tests_reach_a_replay_and_no_program_runs_twice(tmp_path, monkeypatch):
    monkeypatch.setitem(codet.WRITTEN, "t", "\n".join(f"assert double({n}) == {2 * n}" for n in range(3, 8)))
    folder = one_task(tmp_path, REPLIES, prompt=DOUBLE, tests="assert double(9) == 18")

    def accuracy():
        with remembered_runs():
            runs = codet.compare(load_dataset(folder), list(REPLIES), 0)
        return [runs[name].accuracy for name in ("majority", codet.CODET, codet.SIMULATED)]

    assert accuracy() == [0, 1, 0]
    monkeypatch.setattr(launch, "_run", None)
    assert accuracy() == [0, 1, 0]
