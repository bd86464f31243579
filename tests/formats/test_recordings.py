import pytest

from benchmarks.reading import measure


@pytest.mark.parametrize("name", ["math-l5", "gsm8k", "cruxeval"])
def test_replies_that_state_an_answer_are_read(data_folder, name):
    assert measure(data_folder, name, limit=40).share_read >= 0.99


def test_no_model_loses_more_than_a_point_to_the_upstream_reader(data_folder):
    tally = measure(data_folder, "mmlu-pro")
    assert tally.share_read >= 0.99
    assert min(tally.leads) >= -1
