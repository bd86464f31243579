"""The token cap that a budget puts on a reply, where neither the agent nor the request sets one."""

import re
from math import inf

from weighin.core import CallError
from weighin.providers.admission import ABOUT_THE_REQUEST
from weighin.providers.quirks import REASONING_MODELS

BUDGET_MAX_TOKENS = 2048
REASONING_MAX_TOKENS = 8192

_ABOUT_THE_CAP = re.compile(r"max.?(completion|output|new)?.?tokens", re.I)
_ABOUT_THE_CONTEXT = re.compile(r"context", re.I)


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

    def after(self, error: CallError, cap: int, prompt_tokens: int) -> int | None:
        """A smaller cap to try at once, if this one may be what was refused. No table has every limit."""
        if cap <= BUDGET_MAX_TOKENS or error.status not in ABOUT_THE_REQUEST:
            return None
        said = str(error)
        if _ABOUT_THE_CONTEXT.search(said):
            smaller = max(cap // 2, BUDGET_MAX_TOKENS)
            if prompt_tokens > smaller:  # one long prompt must not cramp the replies to short ones
                return smaller
        elif _ABOUT_THE_CAP.search(said):
            stated = [limit for limit in map(int, re.findall(r"[0-9]{4,9}", said)) if limit < cap]
            smaller = max(max(stated, default=cap // 2), BUDGET_MAX_TOKENS)
        else:
            return BUDGET_MAX_TOKENS  # the cause may well be another, so nothing is learned
        self._largest = min(self._largest, smaller)
        return smaller
