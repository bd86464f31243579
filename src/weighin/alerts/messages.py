"""What a webhook is sent: a sentence for a chat channel, and the same facts for a program."""

import json
import re
from datetime import UTC, datetime
from typing import Any

from weighin.core.money import dollars
from weighin.providers.base import one_line

# Chat programs make mentions, links and markup of these. Each escapes them in its own way, or cannot.
_LOOK_ALIKES = str.maketrans("<>&@#[]`*~|\\", "‹›＆＠＃［］ˋ∗∼∣＼")
_DOT_IN_A_HOST = re.compile(r"(?<=\w)[.。．｡](?=[^\W\d_]{2}|\d+\.\d+\.\d)")
_SHORT = "is leaving agents out, since it cannot cover the most that their calls might cost"


def of_warning(team: str, method: str, agent: str, key: str, words: str) -> str:
    text = f"Warning about agent {agent} of team {team}, under {method}: {words}"
    return _body("agent.warning", text, team=team, method=method, agent=agent, kind=key, warning=words)


def of_budget(team: str, key: str | None, limit: float, left: float, *, is_spent: bool) -> str:
    whose = f"key {key} of team {team}" if key else f"team {team}"
    kind, state = ("budget.spent", "is spent") if is_spent else ("budget.short", _SHORT)
    text = f"The budget of {whose} {state}: {dollars(left)} of {dollars(limit)} is left"
    return _body(kind, text, team=team, key=key, limit=limit, left=round(left, 9))


def of_trial(team: str) -> str:
    return _body("test", f"This is a test of the webhook of team {team}", team=team)


def _body(type: str, text: str, **data: Any) -> str:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    return json.dumps(
        {"type": type, "timestamp": now, "text": f"weighin: {_inert(text)}.", "mrkdwn": False, "data": data}
    )


def _inert(text: str) -> str:
    plain = one_line(text).translate(_LOOK_ALIKES).replace("://", ":∕∕")
    return _DOT_IN_A_HOST.sub("․", plain)
