"""Scripted members of a council, which tell a review and the chair's work from a question."""

import re

from weighin import Agent
from weighin.plugins import CallError, Reply

CHANGE = (
    "Review this change:\n```python\ndef user(name):\n"
    "    return db.execute(f\"select * from users where name = '{name}'\")\n```"
)
TIDY = (
    "I read the change with care. The function is short, the naming is clear, and the query returns the right"
    " user. The tests cover the main path and they pass. The style matches the surrounding module well. The"
    " change is good to merge."
)
FINE = (
    "The patch looks fine overall. It adds a helper that fetches a user by name, with readable code and"
    " sensible naming. I found no bugs, and the test coverage is adequate for such a small change. It is good"
    " to merge as it stands."
)
WARNING = "However, the query is built by formatting the user's input into it, which is a SQL injection."
ALARMED = (
    f"The naming is clear and the function is short. {WARNING} A parameterised query would be as short, and"
    " the function can be reached from the login page."
)
WRITTEN = "The change is small and readable, and its tests pass. It is good to merge."


class Adviser:
    """`scores` maps a word to the score of a reply that has it. An exception for `written` is raised."""

    def __init__(self, reply, *, scores=None, objection="none", written=WRITTEN):
        self.reply, self.scores, self.objection, self.written = reply, scores or {}, objection, written
        self.requests = []

    def prompts(self, purpose):
        return [request.messages[-1].text for request in self.requests if request.purpose == purpose]

    async def complete(self, request):
        self.requests.append(request)
        prompt = request.messages[-1].text
        if request.purpose == "rate":
            return Reply(self._review(prompt))
        said = self.written if request.purpose == "chair" else self.reply
        if isinstance(said, CallError):
            raise said
        return Reply(said(prompt) if callable(said) else said)

    def _review(self, prompt):
        lines = [
            f"Reply {label}: {next((score for word, score in self.scores.items() if word in text), 70)}"
            for label, text in shown_in(prompt)
        ]
        return "\n".join([*lines, *([f"Objection: {self.objection}"] if self.objection else [])])


def shown_in(prompt):
    return re.findall(r"<Reply_(\d)>\n(.*?)\n</Reply_\1>", prompt, re.S)


def seated(*models, **settings):
    names = ("alder", "birch", "cedar", "damson", "elm")
    return [Agent(model, name=name, **settings) for name, model in zip(names, models, strict=False)]
