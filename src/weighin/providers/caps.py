"""The token cap that a budget puts on a reply, where neither the agent nor the request sets one."""

import re
from math import inf

from weighin.core import CallError
from weighin.providers.quirks import REASONING_MODELS

BUDGET_MAX_TOKENS = 2048
REASONING_MAX_TOKENS = 8192

_ABOUT_THE_CAP = re.compile(r"max.?(completion|output|new)?.?tokens", re.I)


class Caps:
    """One agent's."""

    def __init__(self, model: str | None) -> None:
        self._reasons = bool(REASONING_MODELS.search(model or ""))
        self._largest = 64_000

    def to_try(self, usual: float, longest: float, effort: object, context_tokens: int | None) -> list[int]:
        """From ample to the least worth paying for, given the tokens that its answers have been taking."""
        reasons = effort != "none" and (effort or self._reasons)
        most = min(self._largest, (context_tokens or inf) / 2)
        cap = min(max(4 * longest, REASONING_MAX_TOKENS if reasons else 0), most)
        least, caps = max(BUDGET_MAX_TOKENS, min(1.25 * min(usual, longest), most)), []
        while cap > least:
            caps.append(int(cap))
            cap *= 0.8
        return [*caps, int(least)]

    def learn_from(self, error: CallError, cap: int) -> None:
        """No table says how much each model can write, so a cap may be too large once."""
        if cap > BUDGET_MAX_TOKENS and error.status in (400, 422) and _ABOUT_THE_CAP.search(str(error)):
            stated = [limit for limit in map(int, re.findall(r"[0-9]{4,9}", str(error))) if limit < cap]
            self._largest = min(self._largest, max(stated, default=cap // 2))
