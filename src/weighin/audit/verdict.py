"""A guarantee in sentences, for the terminal and the Review page alike."""

from weighin.audit.proof import Guarantee


def what_is_proven(found: Guarantee) -> str | None:
    """Or else how near the labels came."""
    if found.threshold is not None:
        return (
            f"With {100 * found.confidence:.3g}% certainty, at most {100 * found.max_error:.4g}% of the rows"
            f" at or above a confidence of {found.threshold:.4f} are wrong."
        )
    if found.error_bound is None or found.missing:  # which would count as wrong
        return None
    return f"Even of the surest rows that were tested, {found.error_bound:.1%} may be wrong."


def what_labels_would_gain(found: Guarantee) -> str | None:
    if found.outlook:
        steps = "; ".join(
            f"about {step.coverage:.0%} with {step.more_labels:,} more" for step in found.outlook
        )
        return f"If further labels are like these, they would accept {steps}."
    if found.curve and not found.reachable and not found.missing:
        return "More labels would help only if fewer of them were wrong. You could also allow more error."
    return None
