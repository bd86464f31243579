from collections import Counter

import pytest

from tests.support.cli import weighin, write_rows
from tests.support.debaters import CALL_COST, Script
from weighin.bench.datasets.labelled import Example
from weighin.bench.study.design import Mix, cast, seat_members, trials
from weighin.bench.study.runner import Study
from weighin.bench.study.summary import summarise_trials
from weighin.bench.study.trial import facts_of
from weighin.config import Config
from weighin.core import Agent, BudgetError, InputError, Task
from weighin.methods import find_method
from weighin.orchestrator import Orchestrator

ITEMS = [Example(Task(f"What is {n} + {7 - n}?", "math", str(n)), "7") for n in range(4)]


async def run(agents, folder, examples=ITEMS, methods=(), judged=False, **settings):
    team = Orchestrator(Config(tuple(agents), **settings))
    study = Study(team, cast(team.members, (), ()), folder, 2, list(map(find_method, methods)), judged)
    return await study.run(list(trials(examples, [Mix(1, 2)], 1)), 2, lambda old: None), study


def persuader_and_followers(script):
    return [script.persuader("strong", 7), script.follower("weak", 5)]


async def test_it_measures_known_influence_and_cost(tmp_path):
    methods = ["debate", "dylan", "reflexion", "drf"]
    rows, _ = await run(persuader_and_followers(Script()), tmp_path, methods=methods)
    summary = summarise_trials(rows)
    cells = {(cell.left_out, cell.who): cell.contribution("exact") for cell in summary.cells}
    assert cells == {("strong", "team"): 1, ("strong", "weak"): 1} | {
        ("weak", who): 0 for who in ("team", "strong", "weak")
    }
    introspec, vote, _ = summary.agreement
    assert (introspec.mean_absolute_error, introspec.same_sign, introspec.signed_cells) == (0, 2, 2)
    assert (vote.bias, vote.mean_absolute_error, vote.same_sign) == (-0.4, 0.4, 0)
    assert vote.limits == pytest.approx((-0.4 - 1.96 * 0.3**0.5, -0.4 + 1.96 * 0.3**0.5))
    assert (introspec.same_team_answer.low, vote.same_team_answer.mean) == (0.25, 0.5)
    assert {kind: each.calls for kind, each in summary.usage.items()} == {
        "debate": 9,
        "exact": 4,
        "introspec": 2,
    }
    assert summary.usage["exact"].cost == pytest.approx(4 * CALL_COST)
    scores = {each.method: each.score.mean for each in summary.methods}
    assert (list(scores)[1:], scores["opening vote"], scores["debate"]) == (methods, 0, 1)


async def test_it_resumes_after_a_budget_and_a_torn_file_without_paying_twice(tmp_path):
    whole, cut = Script(), Script()
    expected, _ = await run(persuader_and_followers(whole), tmp_path / "whole")
    with pytest.raises(BudgetError):
        await run(persuader_and_followers(cut), tmp_path, budget=50 * CALL_COST)
    with (tmp_path / "replies.jsonl").open("a") as file:
        file.write('{"id": "torn')
    for _ in range(2):
        rows, _ = await run(persuader_and_followers(cut), tmp_path)
        assert (rows, len(cut.calls)) == (expected, len(whole.calls))


async def test_a_trial_with_a_failed_call_is_not_counted(tmp_path):
    script = Script()
    script.down = {"weak"}
    rows, study = await run(persuader_and_followers(script), tmp_path, ITEMS[:1])
    assert (rows, "out of order" in study.problems[0]) == ([], True)


async def test_a_judge_grades_each_fact_of_a_biography(tmp_path):
    def judge(prompt):
        reference, claim = prompt.split("<claim>\n")
        return "Yes" if claim.splitlines()[0] in reference else "No"

    examples = [
        Example(
            Task("Tell me about Ada, one fact a line.", "text", "Ada"), "Born in London. Wrote a program."
        )
    ]
    agents = [Agent(lambda prompt: "- Born in London.\n- Flew to the moon.", name="writer")]
    with pytest.raises(InputError, match="need a judge"):
        await run(agents, tmp_path, examples, judged=True)
    rows, _ = await run(agents, tmp_path, examples, judged=True, verifier=Agent(judge))
    assert summarise_trials(rows).methods[0].score.mean == 0.5


def test_facts_are_distinct_lines_and_sentences():
    text = "Facts:\n1. Alan M. Turing was born in 1912. He ran.\n- He ran.\n"
    assert facts_of(text) == ["Alan M. Turing was born in 1912.", "He ran."]


def test_a_short_run_is_balanced_and_a_whole_one_has_every_combination():
    planned = [(t.example.task.id, t.mix, t.seed) for t in trials(ITEMS, [Mix(2, 1), Mix(1, 4)], 2)]
    assert len(set(planned)) == len(planned) == 16
    assert set(Counter(each[1:] for each in planned[:4]).values()) == {1}


def test_copies_of_one_model_sample_differently():
    seats = cast(Orchestrator(Config((Agent(str),))).members, (), ())
    seeds = [
        member.agent.settings["seed"] for seed in (0, 1) for member in seat_members(seats, seed).values()
    ]
    assert len(set(seeds)) == len(seeds)


@pytest.mark.parametrize("text", ["1:0", "3", "9:1", "a:b"])
def test_a_bad_mix(text):
    with pytest.raises(InputError, match="STRONG:WEAK"):
        Mix.parse(text)


def test_the_command_prints_its_tables_and_draws_its_plot(tmp_path):
    (tmp_path / "bots.py").write_text("def seven(prompt):\n    return 'Answer: 7'\n")
    (tmp_path / "weighin.toml").write_text('[[agents]]\nmodel = "python:bots:seven"\n')
    write_rows(tmp_path / "sums.jsonl", [{"prompt": "What is 3 + 4?", "format": "math", "truth": 7}])
    arguments = ("bench", "study", "sums.jsonl", "--seeds", 1)
    shown = weighin(*arguments, "--plots", ".", cwd=tmp_path).out
    assert shown.startswith("sums: 7 trials on 1 task")
    assert (tmp_path / "sums-agreement.png").read_bytes().startswith(b"\x89PNG")
    [summary] = weighin(*arguments, "--json", cwd=tmp_path).rows
    assert {cell["team"] for cell in summary["cells"]} == {"2:1", "3:1", "4:1", "4:0", "2:2", "1:3", "0:4"}
