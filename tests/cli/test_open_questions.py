import base64
import subprocess
import threading

import pytest

from tests.support.advisers import ALARMED, CHANGE, FINE, TIDY, WARNING, WRITTEN
from tests.support.cli import COMMAND, weighin, write_config, write_rows
from tests.support.provider import DONE, HANG, FakeProvider, Stream, chunk
from weighin import Agent, InputError, Team

PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)


def advise(body):
    prompt = body["messages"][-1]["content"]
    if body["model"] == "judge":  # it prefers whichever has the warning
        first, second = prompt.rpartition("</")[0].split("</", 1) if "</" in prompt else (prompt, "")
        return f"Answer: {'A' if WARNING in first else 'B' if WARNING in second else 'tie'}"
    if "advisers" in prompt:
        return WRITTEN
    return (
        "Reply 1: 70\nReply 2: 70"
        if "<yours>" in prompt
        else {"a": TIDY, "b": FINE, "c": ALARMED}[body["model"]]
    )


def test_ask_prints_each_token_as_it_comes(tmp_path):
    go_on = threading.Event()
    with FakeProvider(
        Stream("First \x1b[31mwords", go_on, " and the rest.", chunk(finish="stop"), DONE)
    ) as provider:
        write_config(tmp_path, provider.url, "a", 'method = "route"')
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([*COMMAND, "ask", "Write."], cwd=tmp_path, **pipes) as process:
            first = process.stdout.read(19)
            go_on.set()
            rest = process.stdout.read()
    assert first == "First \\x1b[31mwords"
    assert rest.startswith(" and the rest.\n\nconfidence 0.50") and "only a first guess" in rest


@pytest.mark.parametrize("method", ["council", "majority"])
def test_ask_shows_whole_replies_and_the_dissent(tmp_path, method):
    with FakeProvider(advise) as provider:
        write_config(tmp_path, provider.url)
        shown = weighin("ask", CHANGE, "--method", method, cwd=tmp_path).out
    assert [shown.count(text) for text in (TIDY, FINE, ALARMED, WRITTEN)] == [1, 1, 1, method == "council"]
    assert f"Dissent from c:\n  {WARNING}\n" in shown


def test_a_table_of_results_has_the_dissent_and_a_users_column_keeps_that_name(tmp_path):
    write_rows(tmp_path / "q.jsonl", [{"prompt": CHANGE, "dissent": "mine"}])
    with FakeProvider(advise) as provider:
        write_config(tmp_path, provider.url, settings='method = "council"')
        [row] = weighin("run", "q.jsonl", "--output", "out.csv", "--json", cwd=tmp_path).rows
    assert (row["dissent"], row["weighin_dissent"]) == ("mine", [{"agents": ["c"], "text": WARNING}])
    assert f"dissent from c: {WARNING}" in (tmp_path / "out.csv").read_text()


def test_bench_council_judges_the_answer_against_each_members_and_resumes(tmp_path):
    write_rows(tmp_path / "q.jsonl", [{"prompt": f"{CHANGE} {number}"} for number in range(3)])
    with FakeProvider(advise) as provider:
        judge = f'verifier = {{model = "judge", name = "j", base_url = "{provider.url}", price = 0}}'
        write_config(tmp_path, provider.url, settings=judge)
        first, again = (
            weighin("bench", "council", "q.jsonl", "--judge", "j", cwd=tmp_path) for _ in range(2)
        )
    rows = {line[0]: line.split()[1:6] for line in first.out.splitlines()[1:4]}
    assert rows == {"a": [*"0300", "50%"], "b": [*"0300", "50%"], "c": [*"0030", "0%"]}
    assert (again.out, len(provider.requests)) == (first.out, 3 * 7 + 3 * 3 * 2)


def test_an_image_goes_to_the_members_and_raters_that_see(tmp_path):
    (tmp_path / "a.png").write_bytes(PNG)
    with FakeProvider(lambda body: f"Reply 1: 70 from {body['model']}") as provider:
        write_config(tmp_path, provider.url, "abc", 'method = "council"')
        with (tmp_path / "weighin.toml").open("a") as config:
            config.write("vision = false\n")
        [decision] = weighin("ask", "Describe it.", "--image", "a.png", "--json", cwd=tmp_path).rows
    assert ("c cannot see images" in decision["notes"], decision["usage"]["calls"]) == (True, 5)
    assert all(base64.b64encode(PNG).decode() in str(each.body) for each in provider.requests)
    assert {each.body["model"] for each in provider.requests} == {"a", "b"}


def test_a_team_that_cannot_see_says_so():
    with pytest.raises(InputError, match="no agent of this team can see images"):
        Team([Agent(lambda prompt: "A cat.")]).ask("Describe it.", images=[PNG])


def test_a_reader_that_leaves_is_no_failure_of_the_agent(tmp_path):
    go_on = threading.Event()
    with FakeProvider(Stream("First", go_on, " and the rest.", HANG)) as provider:
        write_config(tmp_path, provider.url, "a", 'method = "route"')
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen([*COMMAND, "ask", "Write."], cwd=tmp_path, **pipes) as process:
            assert process.stdout.read(5) == b"First"
            process.stdout.close()
            go_on.set()
            assert process.stderr.read() == b""
    assert weighin("agents", "--json", cwd=tmp_path).rows[0]["availability"] is None


def test_a_dry_run_counts_a_councils_reviews_and_chair(tmp_path):
    write_rows(tmp_path / "q.jsonl", [{"prompt": CHANGE}])
    write_config(tmp_path, "http://127.0.0.1:9/v1", settings='method = "council"')
    [found] = weighin("run", "q.jsonl", "--dry-run", "--json", cwd=tmp_path).rows
    assert found["agreeing"]["calls"] == found["disagreeing"]["calls"] == 7


def test_a_misspelt_chair_is_shown_the_agents():
    with pytest.raises(InputError, match=r"the chair 'alpah' is none of the agents \(alpha\)"):
        Team([Agent(len, name="alpha")], chair="alpah")
