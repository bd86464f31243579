"""What a step is."""

from typing import TYPE_CHECKING, Protocol

from weighin.core import Round

if TYPE_CHECKING:
    from weighin.steps.panel import Panel


class Step(Protocol):
    async def __call__(self, round: Round, panel: "Panel") -> Round:
        """The round with more evidence in it. Models are reached only through `panel`."""
