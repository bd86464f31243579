"""Replies as models write them. Each kind of fault has a case here, and many more in the benchmark's sets."""

import json
import re
from dataclasses import replace

import pytest

from benchmarks.wordings import measure
from tests.support.answers import grades, read, round_of, same
from weighin import Team
from weighin.core import Proposal, Round, Task
from weighin.formats import read_round
from weighin.formats.doubt import AMBIGUOUS, DECLINES, UNREADABLE, WAVERS
from weighin.formats.language import language_named, language_of

PLANETS = ("Mars", "Venus", "Saturn")
LANGUAGES = {
    "en": ("The answer is B.", "I cannot determine that.", "Question"),
    "zh": ("所以正确答案是B。", "抱歉，我无法确定。", "问题"),
    "hi": ("सही उत्तर B है।", "मुझे यह नहीं पता।", "प्रश्न"),
    "es": ("La respuesta correcta es la B.", "Lo siento, no puedo responder.", "Pregunta"),
    "ar": ("الإجابة الصحيحة هي ب.", "لا أستطيع تحديد ذلك.", "السؤال"),
    "fr": ("La bonne réponse est la B.", "Je ne sais pas.", "Question"),
    "bn": ("সঠিক উত্তর হলো B।", "আমি জানি না।", "প্রশ্ন"),
    "pt": ("A resposta certa é a letra B.", "Não é possível determinar.", "Pergunta"),
    "ru": ("Правильный ответ — B.", "Я не знаю.", "Вопрос"),
    "id": ("Jawabannya adalah B.", "Saya tidak tahu.", "Pertanyaan"),
    "de": ("Die Antwort lautet B.", "Das kann ich nicht sagen.", "Frage"),
    "ja": ("答えはBです。", "わかりません。", "問題"),
    "ko": ("정답은 B입니다.", "알 수 없습니다.", "문제"),
    "it": ("La risposta giusta è la B.", "Non posso rispondere.", "Domanda"),
}


def notes_on(format, text, **task):
    return round_of(format, [text], **task).proposals[0].notes


@pytest.mark.parametrize("code", LANGUAGES)
def test_each_language_states_declines_and_goes_on(code):
    stated, refusal, heading = LANGUAGES[code]
    assert language_of(stated).code == code
    assert read("choice", stated, choices=PLANETS) == "B"
    assert read("choice", f"{stated}\n\n{heading}: 2?\n{stated.replace('B', 'C')}", choices=PLANETS) == "B"
    assert notes_on("math", refusal) == notes_on("choice", refusal, choices=PLANETS) == (UNREADABLE, DECLINES)


@pytest.mark.parametrize("code", LANGUAGES)
def test_phrases_capture_nothing(code):
    """A gloss is found by the number of its group."""
    language = language_named(code)
    patterns = [language.question, *language.refusals, *language.gloss.values()]
    assert [pattern for pattern in patterns if re.compile(pattern).groups] == []


@pytest.mark.parametrize(
    ("prompt", "text", "result"),
    [
        ("q", "It cools to −12 °C.", "-12"),
        ("q", "That leaves us at 8 degrees below zero.", "-8"),
        ("q", "The quarter closed at $(1,200).", "-1200"),
        ("q", "We get minus forty-two.", "-42"),
        ("q", "Add 3¼ cups.", "13/4"),
        ("q", "Answer: 2 hours 15 minutes", "9/4"),
        ("How many minutes does it take?", "Answer: 2 hours 15 minutes", "135"),
        ("q", "Answer: $1.2M", "1200000"),
        ("Simplify 2k + 3k.", "Answer: 5k", "5k"),
        ("q", "It costs Rs. 2,40,000.", "240000"),
        ("q", "答案是2亿3千万元。", "230000000"),
        ("q", "উত্তর: ৩ লাখ টাকা", "300000"),
        ("What were sales, in millions?", "Sales were $1.4 billion.", "1400"),
        ("Round it to the nearest thousand.", "Answer: 5 thousand", "5000"),
        ("Wie viel kostet es?", "Antwort: 1.480", "1480"),
        ("Wie viel kostet es?", "Es sind 2 × 0.74. Antwort: 1.485", "1.485"),
        ("Quel est le point ?", "Réponse : (1,2)", "(1,2)"),
        ("q", r"\boxed{0{,}75}", "0.75"),
        ("What is the margin?", "The margin is 12%. This is based on sales of $900.", "12%"),
        ("How old is Ana?", "Ana is 9 and her brother is 14.", "9"),
        ("q", "You pay **$45**. With tax it would be $49.", "45"),
        ("q", "End with \\boxed{your answer}.\nAnswer: 8", "8"),
        ("q", "analysisMaybe 5.assistantfinalAnswer: 6", "6"),
        ("q", "analysisMaybe the answer is 5", None),
        ("q", "The filing has no data for 2018.", None),
        ("q", "I'm not sure, but my best guess is 70.", "70"),
    ],
)
def test_results(prompt, text, result):
    assert read("math", text, prompt) == result


@pytest.mark.parametrize(
    ("prompt", "text", "doubt"),
    [
        ("q", "It is either 12 or 14.", WAVERS),
        ("q", "One box holds 30. Another holds 45.", WAVERS),
        ("¿Cuánto es?", "Respuesta: 1,234", AMBIGUOUS),
        ("q", "Answer: 7 lb 8 oz", WAVERS),
        ("q", "The table does not list 2022.", DECLINES),
    ],
)
def test_doubt_gives_a_reason_and_no_vote(prompt, text, doubt):
    assert notes_on("math", text, prompt=prompt) == (UNREADABLE, doubt)


def test_nothing_is_inferred_from_a_reply_that_ran_out_of_tokens():
    said = Proposal("a", "The file has 200 GB. So the time is 0.", truncated=True)
    proposals = (said, replace(said, agent="b", truncated=False))
    assert read_round(Round(Task("q", "math"), proposals)).votes == {"b": "0"}


def test_results_are_brought_to_one_unit():
    round = round_of("math", ["3 m", "3 m", "3 m", "300 cm", "3 cm", "3 kg", "3"], "How long is it?")
    assert [p.answer for p in round.proposals] == ["3", "3", "3", "3", "0.03", "3 kilogram", "3"]
    assert round.proposals[3].notes == ("converted from 300 centimeter to meter",)


def test_the_unit_that_the_question_names_wins():
    replies = ["2 hours", "2 hours", "120 minutes"]
    assert grades("math", replies, "120", prompt="How many minutes is that?") == [1, 1, 1]


def test_a_truth_may_be_in_any_unit_that_the_question_leaves_open():
    round = round_of("math", ["90 minutes", "1.5 hours", "90"], "How long is the trip?")
    assert ([p.answer for p in round.proposals], round.notes[-1].split()[-1]) == (["90"] * 3, "minute")
    assert grades("math", ["90 minutes", "1.5 hours", "1.5 hours", "2 hours"], "90") == [1, 1, 1, 0]
    assert grades("math", ["2 kg", "2 kg", "2 g"], "2", prompt="How many kg is it?") == [1, 1, 0]


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("$20", "£20", False),
        ("$1,200", "1.200,00 €", False),
        ("£5", "5 pounds", True),
        ("373.15 K", "100 °C", True),
    ],
)
def test_units_and_currencies(one, other, is_same):
    assert same("math", one, other) is is_same


def test_a_later_answer_may_change_the_unit():
    first = round_of("math", ["20 °C", "68 °F"], "How warm is it?")
    later = read_round(replace(first, proposals=(*first.proposals, Proposal("2", "68 °F"))))
    assert [[p.answer for p in each.proposals] for each in (first, later)] == [["20"] * 2, ["68"] * 3]
    assert [len(p.notes) for p in later.proposals] == [1, 0, 0]


@pytest.mark.parametrize(
    ("options", "text", "letter"),
    [
        (("yes", "no"), "I found no mistakes.", None),
        (("yes", "no"), "Nope, it leaves out the date.", "B"),
        (("True", "False"), "Sí, es así.", "A"),
        (("spam", "not spam"), "I see nothing spam-like here.", "B"),
        (("urgent", "routine"), "It is not urgent.", None),
        (("B. subtilis", "A. niger"), "Answer: A. niger", "B"),
        (("-cos x", "cos x", "-sin x"), "The derivative of sin x is cos x.", "B"),
        (("cos x", "-cos x"), "Answer: −cos x.", "B"),
        (("$20", "€20"), "Answer: €20", "B"),
        (PLANETS, "You said the answer is A. It is Saturn.", "C"),
        (PLANETS, "Venus is hot, but the ringed one is **Saturn**. Mars is red.", "C"),
        (PLANETS, "Answer: A or B", None),
        (("相关", "不相关"), "两段话并不相关。", "B"),
    ],
)
def test_choices(options, text, letter):
    assert read("choice", text, choices=options) == letter


@pytest.mark.parametrize(
    "text",
    [
        '{"Mars": true, "Venus": false, "Saturn": true}',
        "- [x] Mars\n- [ ] Venus\n- [x] Saturn",
        "| Mars | yes |\n| Venus | no |\n| Saturn | yes |",
        "Mars and Saturn do; Venus does not.",
        "All of them except Venus.",
        "Answer: A and C",
        "答案：AC",
    ],
)
def test_labels(text):
    assert read("labels", text, choices=PLANETS) == ["Mars", "Saturn"]


@pytest.mark.parametrize(
    "text",
    [
        '{"url": "http://a.b/#c", // as given\n "n": 1}',
        '{url: "http://a.b/#c", /* one */ n: 1}',
        '{"url": "http://a.b/#c", "n": 1}\nIf there were two, it would be {"url": "", "n": 2}.',
        'For example {"url": "", "n": 2}. For your text: {"url": "http://a.b/#c", "n": 1}',
    ],
)
def test_json(text):
    assert read("json", text) == {"url": "http://a.b/#c", "n": 1}


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("2 June 1953", "1953-06-02", True),
        ("June 2nd, 1953", "1953年6月2日", True),
        ("02/06/1953", "2 June 1953", False),
        ("A-", "A", False),
        ("$5", "£5", False),
    ],
)
def test_texts(one, other, is_same):
    assert same("text", one, other, prompt="What is written there?") is is_same


def test_a_refusal_is_a_text_only_where_it_may_be_the_one_that_was_wanted():
    text = "Sorry, I don't have the keys."
    assert read("text", text, "Who has the keys?") is None
    assert read("text", text, "Write a short excuse.")
    assert read("text", "I'm sorry, but I can't help with that.", "Write a short excuse.") is None


@pytest.mark.parametrize(("name", "right"), [("mixed-seen", 0.97), ("prose-seen", 0.84)])
def test_the_sets_that_shaped_the_rules_are_still_read(name, right):
    tallies = measure(name)
    replies = tallies["all replies"]
    assert replies["right"] >= right * replies.total()
    assert replies["misread"] <= 0.035 * replies.total()
    assert not tallies["ratings"]["misread"]


def test_the_known_faults_are_gone(data_folder):
    path = data_folder.parent / "replies.jsonl"
    if not path.exists():
        pytest.skip("needs replies.jsonl beside the folder in WEIGHIN_DATA")
    cases = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    team = Team(method="majority")
    assert [case for case in cases if team.decide(case["row"]).answer not in case["right"]] == []
