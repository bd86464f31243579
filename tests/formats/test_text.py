import pytest

from tests.support.answers import grades, read, round_of, same
from weighin.core import InputError, vote
from weighin.runtime import embeddings

CAPITAL = "What is the capital of France?"
ESSAYS = [
    "Keep a steady bedtime, dim the lights in the evening and leave your phone outside the bedroom. "
    "Caffeine after lunch and heavy meals at night both make it harder to fall asleep, so avoid them.",
    "Go to bed at the same hour each night and stay away from screens in the evening. A cool, dark bedroom "
    "helps you fall asleep, and so does skipping coffee after lunch and heavy meals late in the day.",
    "Index funds spread savings over many companies for a low fee. Pay in every month, ignore daily prices, "
    "and hold enough cash that a market crash never forces you to sell shares at a loss.",
]


@pytest.mark.parametrize(
    "reply",
    [
        "paris",
        "**Paris**",
        "It's Paris!",
        "The capital of France is Paris.",
        "Paris is the capital of France.",
        "Paris\n\nIt has been the seat of government for most of the last thousand years, on the Seine.",
        "Let me think about Lyon.\nAnswer: Paris",
        "Paris\n\nQuestion: What is the capital of Peru?\nAnswer: Lima",
        "Paris. Paris. Paris. Paris. Paris. Paris. Par",
        '{"reasoning": "Not Lyon.", "answer": "Paris"}',
    ],
)
def test_short_answers_match_by_their_words(reply):
    assert same("text", reply, "Paris.", prompt=CAPITAL)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("A", "The"),
        ("Vitamin A", "Vitamin"),
        ("5", "-5"),
        ("1.5", "15"),
        ("C", "C++"),
        ("कम", "काम"),
        ("👍", "👎"),
    ],
)
def test_clean_up_keeps_what_matters(one, other):
    assert not same("text", one, other)


def test_yes_and_no():
    round = round_of("text", ["Yes, it is.", "yes", "No, it is not."], "Is Pluto a planet?")
    assert list(round.votes.values()) == ["yes", "yes", "no"]
    assert not round.closeness


def test_a_denial_is_not_close_to_what_it_denies():
    assert not round_of("text", ["Paris", "It isn't Paris"], CAPITAL).closeness


def test_fuller_names_support_each_other():
    round = round_of("text", ["Shakespeare", "William Shakespeare", "Marlowe"], "Who wrote Hamlet?")
    assert "shakespeare" in vote(round, {"0": 1, "1": 1, "2": 1.2})


@pytest.mark.parametrize("reply", ["Hard to tell.", "I don't know.", "  ", "<think>Paris"])
def test_declining_is_no_vote(reply):
    assert read("text", reply, CAPITAL) is None


@pytest.mark.parametrize(
    ("prompt", "reply"),
    [
        (
            "Write a poem about rain.",
            "Rain\n\nIt falls on the roofs,\nand the answer is blowing about,\nall day.",
        ),
        ("Draft a short FAQ.", "Our FAQ.\n\nQ: Is it free?\nAnswer: yes, always.\n\nQ: Why?\nWe like you."),
        ("Which colours are primary?", "Red\nYellow\nBlue"),
        (CAPITAL, "Sure! Most people would say that it has to be Paris, on the Seine."),
    ],
)
def test_prose_is_kept_whole(prompt, reply):
    assert read("text", reply, prompt, messages=({"role": "user", "content": prompt},)) == reply


def test_truth_may_be_a_list_of_aliases():
    replies = ["Bombay", "It is called Mumbai these days.", "Not Mumbai", "Delhi"]
    assert grades("text", replies, ["Mumbai", "Bombay"]) == [1, 1, 0, 0]
    with pytest.raises(InputError, match="list of strings"):
        grades("text", replies, {"city": "Mumbai"})


def assert_like_essays_are_closest():
    round = round_of("text", ESSAYS, "How can I sleep better?")
    first, second, stray = round.votes.values()
    assert round.agreement(first, second) > 0.2 > round.agreement(first, stray)
    assert vote(round, dict.fromkeys(round.votes, 1)) != stray


@pytest.mark.real_model
def test_long_answers_are_close_in_meaning():
    try:
        embeddings._files()
    except OSError:
        pytest.skip("the embedding model cannot be downloaded")
    assert embeddings._model() is not None
    assert_like_essays_are_closest()


def test_without_the_model_long_answers_go_by_their_words(monkeypatch, caplog):
    def offline():
        raise ConnectionError

    monkeypatch.setattr(embeddings, "_files", offline)
    monkeypatch.setattr(embeddings, "_model", embeddings._model.__wrapped__)
    assert_like_essays_are_closest()
    assert "by their words" in caplog.text


def test_short_answers_load_no_model(monkeypatch):
    monkeypatch.setattr(embeddings, "_model", pytest.fail)
    assert len(round_of("text", ["Paris", "Lyon", ESSAYS[0]], CAPITAL).votes) == 3
