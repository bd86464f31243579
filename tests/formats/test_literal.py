import pytest

from tests.support.answers import grades, read, same


@pytest.mark.parametrize(
    ("reply", "source"),
    [
        ("[1,2 ,3]", "[1, 2, 3]"),
        ('"a"', "'a'"),
        ("Answer: None", "None"),
        ("Answer: 5.", "5"),
        ("**Answer:** `(1,)`", "(1,)"),
        ("Answer:\n```python\n{3,\n 1}\n```", "{1, 3}"),
        ("The function returns `[0]`.", "[0]"),
        ("[ANSWER]\nassert f(1) == 'x'\n[/ANSWER]", "'x'"),
        ('{"reasoning": "so\n", "answer": {"a": [true, null]}}', "{'a': [True, None]}"),
        ('{"reasoning": "", "answer": "two words"}', "'two words'"),
        ('{"reasoning": "", "answer": ""}', "''"),
        ('{"reasoning": "", "answer": "\'a\\\\nb\'"}', "'a\\nb'"),
        ('{"reasoning": "", "answer": "["a", "b"]"}', "['a', 'b']"),
        ('{"reasoning": "It returns \'12\'.", "answer": "12"}', "'12'"),
        ('{"reasoning": "int(\'12\') is 12.", "answer": "12"}', "12"),
        ("Answer: 12#ab", "'12#ab'"),
        ("Answer: __import__('os').getpid()", "\"__import__('os').getpid()\""),
        ("Hard to tell.", None),
        ("The loop runs twice, and then the list becomes [1, 2,", None),
    ],
)
def test_reads_canonical_source(reply, source):
    assert read("literal", reply) == source


@pytest.mark.parametrize(
    ("one", "other", "equal"),
    [
        ("{'a': 1, 'b': 2}", '{"b": 2, "a": 1}', True),
        ("{1, 2}", "{2, 1}", True),
        ("1", "1.0", True),
        ("Answer: abc", "'abc'", True),
        ("1", "True", False),
        ("[0]", "[False]", False),
        ("1", "'1'", False),
        ("[1, 2]", "(1, 2)", False),
        ("'a'", "'A'", False),
        ("'a'", "'a '", False),
    ],
)
def test_which_values_are_the_same(one, other, equal):
    assert same("literal", one, other) == equal


@pytest.mark.parametrize("truth", ["[1, 'a']", [1, "a"]])
def test_truth_is_source_or_a_value(truth):
    assert grades("literal", ['[1, "a"]', "[True, 'a']"], truth) == [1, 0]
