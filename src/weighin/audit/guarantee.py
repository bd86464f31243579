"""The lowest threshold whose error is proven, by Learn then Test (Angelopoulos et al., 2021).

The thresholds and their order are set without the labels. Each is tested exactly, from the surest rows down,
and the first failure ends the search, so the whole search is wrong no more often than one test is.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from math import ceil, exp, floor, fsum, lgamma, sqrt
from typing import NamedTuple

RISK = 0.05  # that a guarantee is false
_THRESHOLDS = 40
# The search starts where the sample may hold this many wrong rows at the error limit. At the very top, one
# unlucky row would end it.
_WRONG_AT_START, _LEAST_WRONG_AT_START = 8, 4


class Cut(NamedTuple):
    """The rows at or above one threshold."""

    threshold: float
    rows: int
    labels: int  # those of them that were drawn
    wrong: int  # of those

    def error_bound(self, risk: float) -> float:
        """The most that the error of its undrawn rows can be, but for that risk."""
        rest, seen = self.rows - self.labels, self.wrong / max(self.labels, 1)
        most = bisect_left(range(rest), True, key=lambda wrong: _p_value(self, wrong + 1) <= risk)
        return max(most / max(rest, 1), seen)

    def passes(self, max_error: float, risk: float) -> bool:
        too_many = floor((self.rows - self.labels) * max_error + 1e-9) + 1
        return self.wrong <= max_error * self.labels and _p_value(self, too_many) <= risk


class Evidence(NamedTuple):
    cuts: Sequence[Cut]  # from the highest threshold down
    rows: int  # with those that have no answer, and so are in no cut
    labels: int

    @classmethod
    def of(
        cls, confidences: Sequence[float | None], sample: Iterable[tuple[float | None, bool]]
    ) -> "Evidence":
        """From every row's confidence, and from each drawn row's with whether it is wrong."""
        drawn = list(sample)
        rows = sorted(each for each in confidences if each is not None)
        labelled = sorted(each for each, _ in drawn if each is not None)
        wrong = sorted(each for each, is_wrong in drawn if each is not None and is_wrong)
        steps = {rows[len(rows) * step // _THRESHOLDS] for step in range(_THRESHOLDS)} if rows else set()
        cuts = [
            Cut(threshold, *(len(each) - bisect_left(each, threshold) for each in (rows, labelled, wrong)))
            for threshold in sorted(steps, reverse=True)
        ]
        return cls(cuts, len(confidences), len(drawn))

    def searched(self, max_error: float) -> Sequence[Cut]:
        """The cuts in the order that they are tested, which no label has a say in."""
        # Labels are worth less when few rows are undrawn, since one wrong row is a large share of those.
        worth = self.labels * (1 - self.labels / max(self.rows, 1)) or self.labels
        usual = _WRONG_AT_START / max_error
        # A large sample starts with more labels, and yet at a smaller share of the rows.
        wanted = min(max(usual, sqrt(usual * worth / 3)), worth / 2)
        needed = max(wanted, _LEAST_WRONG_AT_START / max_error)
        enough = [cut for cut in self.cuts if cut.rows * worth >= needed * self.rows]
        return enough or self.cuts[-1:]

    def proven(self, max_error: float, risk: float = RISK) -> Cut | None:
        found = None
        for cut in self.searched(max_error):
            if not cut.passes(max_error, risk):
                break
            found = cut
        return found

    def enlarged(self, more: int) -> "Evidence":
        """A forecast: what `more` labels would show if they were like these."""
        growth = (self.labels + more) / self.labels
        cuts = [
            cut._replace(
                labels=(n := min(round(cut.labels * growth), cut.rows)),
                wrong=min(ceil(cut.wrong * growth), n),
            )
            for cut in self.cuts
        ]
        return Evidence(cuts, self.rows, self.labels + more)


def risk_of_draw(number: int) -> float:
    """Each enlargement is one more try, with half the risk of the last. Together they stay under 10%."""
    return RISK / (1 << number)


def _p_value(cut: Cut, hidden: int) -> float:
    """The hypergeometric chance of drawing so few wrong rows, were `hidden` more among the undrawn."""
    _, rows, labels, seen = cut
    if hidden > rows - labels:
        return 0.0
    wrong, ways = seen + hidden, _log_choose(rows, labels)
    return fsum(
        exp(_log_choose(wrong, drawn) + _log_choose(rows - wrong, labels - drawn) - ways)
        for drawn in range(max(0, labels - rows + wrong), seen + 1)
    )


def _log_choose(total: int, chosen: int) -> float:
    return lgamma(total + 1) - lgamma(chosen + 1) - lgamma(total - chosen + 1)
