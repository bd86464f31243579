"""The state updater: long-term quality, recent quality and risk memory."""

from typing import NamedTuple

from weighin.methods.trust.minirep.settings import Settings


class Record(NamedTuple):
    """What is known of one agent. It is stored as a list."""

    total: float = 0.0  # of its qualities
    observed: int = 0
    recent: float = 0.5
    risk_memory: float = 0.0
    missed: int = 0  # rounds with no valid reply, which say nothing of quality
    asked: int = 0

    def reputation(self, settings: Settings) -> float:
        """The historical weight."""
        long_term = (settings.prior / 2 + self.total) / (settings.prior + self.observed)
        return (long_term + self.recent) / 2 * (1 - self.risk_memory)

    def after(self, settings: Settings, quality: float | None, flagged_risk: float) -> "Record":
        """The record after a valid reply. Recent quality is lost faster than it is won."""
        total, observed, recent, memory, missed, asked = self
        if quality is not None:
            total, observed = total + quality, observed + 1
            recent += (settings.fall if quality < recent else settings.rise) * (quality - recent)
        memory *= settings.risk_decay
        memory += settings.fall * flagged_risk * (1 - memory)
        return Record(total, observed, recent, memory, missed, asked + 1)

    def after_silence(self) -> "Record":
        return self._replace(missed=self.missed + 1, asked=self.asked + 1)
