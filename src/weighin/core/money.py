"""US dollars."""

ROUNDING = 1e-12
"""Sums of prices differ from their exact value by less than this."""


def dollars(amount: float | None) -> str:
    """An amount for people, with enough digits to show the price of a single call.

    >>> dollars(12.5), dollars(0.000412), dollars(0), dollars(None)
    ('$12.50', '$0.00041', '$0', 'unknown')
    >>> dollars(0.405 - 1e-15) == dollars(0.405 + 1e-15)  # the same prices, added in another order
    True
    """
    if amount is None:
        return "unknown"
    amount = round(amount, 10)
    if abs(amount) >= 0.1:
        return f"${amount:,.2f}"
    return f"${float(f'{amount:.2g}'):.10f}".rstrip("0").rstrip(".")
