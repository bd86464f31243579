from weighin import Agent, Team


def reflexion(first, revised, *, judge_fails=False):
    calls = []

    def agent(name):
        def reply(request):
            calls.append((name, request.purpose))
            prompt = request.messages[-1]["content"]
            if request.purpose == "verify":
                return None if judge_fails else "Yes" if "Answer: 7" in prompt else "No"
            if request.purpose == "critique":
                return "Count again."
            return f"Answer: {revised if 'Count again.' in prompt else first}"

        return Agent(reply, name=name)

    decision = Team([agent(name) for name in "abc"], method="reflexion").ask("What is 3 + 4?", format="math")
    return decision, [purpose for _, purpose in calls], [name for name, _ in calls]


def test_an_accepted_answer_stands():
    decision, purposes, _ = reflexion(7, 5)
    assert (decision.answer, purposes) == ("7", ["answer", "verify"])


def test_one_agent_answers_a_second_judges_and_a_third_criticises():
    decision, purposes, names = reflexion(5, 7)
    assert (decision.answer, purposes) == ("7", ["answer", "verify", "critique", "revise", "verify"])
    assert (len(set(names[:3])), names[3]) == (3, names[0])


def test_it_gives_up_after_its_rounds():
    decision, purposes, _ = reflexion(5, 6)
    assert (decision.answer, purposes.count("revise")) == ("6", 2)


def test_a_failed_judge_leaves_the_answer_unreviewed():
    decision, _, _ = reflexion(5, 7, judge_fails=True)
    assert (decision.answer, "stands unreviewed" in decision.notes[0]) == ("5", True)
