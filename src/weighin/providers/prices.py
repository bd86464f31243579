"""What tokens cost."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache
from typing import Any


@dataclass(frozen=True, slots=True)
class Price:
    """US dollars per million tokens."""

    input: float
    output: float
    cached: float | None = None  # input that the provider's cache served; by default as `input`
    per_call: float = 0.0  # in dollars
    tiers: tuple[tuple[int, "Price"], ...] = ()  # for prompts above so many tokens, longest first
    cache_write: float | None = None  # input that the provider put into its cache; by default as `input`

    @classmethod
    def declared(cls, price: Mapping[str, float] | float) -> "Price":
        if isinstance(price, Mapping):
            return cls(price["input"], price["output"], price.get("cached"))
        return FREE

    @property
    def free(self) -> bool:
        return not (self.input or self.output or self.cached or self.per_call or self.tiers)

    def cost(self, input_tokens: int, output_tokens: int, cached_tokens: int = 0, stored: int = 0) -> float:
        """`cached_tokens` were read from the cache and `stored` written to it. Both are part of the input."""
        rates = next((price for start, price in self.tiers if input_tokens > start), self)
        cached = min(cached_tokens, input_tokens) if rates.cached is not None else 0
        tokens = (input_tokens - cached) * rates.input + output_tokens * rates.output
        if stored and rates.cache_write:
            tokens += min(stored, input_tokens - cached) * (rates.cache_write - rates.input)
        return (tokens + cached * (rates.cached or 0.0)) / 1e6 + self.per_call

    def most(self, input_tokens: int, output_tokens: int) -> float:
        """The cost, whatever the cache does."""
        return max(self.cost(input_tokens, output_tokens, 0, stored) for stored in (0, input_tokens))


FREE = Price(0.0, 0.0)


@cache
def listed(model: str, base_url: str | None) -> tuple[Price | None, int | None]:
    """The list price and context size of a model at an endpoint (None: its maker's), from genai-prices."""
    from genai_prices.data_snapshot import get_snapshot

    try:
        _, info = get_snapshot().find_provider_model(model, None, None, base_url)
    except LookupError:
        return None, None
    # Some providers are cheaper at night. The dearest hour keeps a budget safe.
    now = datetime.now(UTC)
    by_hour = (_converted(info.get_prices(now.replace(hour=hour))) for hour in range(24))
    return max(by_hour, key=lambda price: price.output), info.context_window


def _converted(prices: Any) -> Price:
    rates = (prices.input_mtok, prices.output_mtok, prices.cache_read_mtok, prices.cache_write_mtok)
    starts = sorted({tier.start for rate in rates for tier in getattr(rate, "tiers", ())}, reverse=True)

    def above(tokens: int) -> Price:
        input, output, cached, cache_write = (_rate(rate, tokens) for rate in rates)
        return Price(input or 0.0, output or 0.0, cached, cache_write=cache_write)

    per_call = (_rate(prices.requests_kcount, 0) or 0.0) / 1000
    return replace(above(-1), per_call=per_call, tiers=tuple((start, above(start)) for start in starts))


def _rate(rate: Any, tokens: int) -> float | None:
    if hasattr(rate, "tiers"):
        rate = next((tier.price for tier in reversed(rate.tiers) if tokens >= tier.start), rate.base)
    return None if rate is None else float(rate)
