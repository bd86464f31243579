import copy
import json
import pickle

from weighin.core.warning import AgentWarning


def test_a_warning_is_a_string_that_keeps_its_key():
    warning = AgentWarning("failed 3 times", "outage")
    assert json.dumps(warning) == '"failed 3 times"'
    for same in (copy.deepcopy(warning), pickle.loads(pickle.dumps(warning)), AgentWarning(warning)):
        assert (same, same.key) == ("failed 3 times", "outage")


def test_a_plain_string_is_its_own_key():
    assert AgentWarning("looks odd").key == "looks odd"
