"""A guarantee in sentences, for the terminal and the Review page alike."""

from weighin.audit.proof import Guarantee


def what_is_proven(found: Guarantee) -> str | None:
    if found.threshold is None:
        return None
    return (
        f"With {100 * found.confidence:.3g}% certainty, at most {100 * found.max_error:.4g}% of the rows"
        f" at or above a confidence of {found.threshold:.4f} are wrong."
    )


def what_labels_would_gain(found: Guarantee) -> str | None:
    if found.outlook:
        steps = "; ".join(
            f"about {step.coverage:.0%} with {step.more_labels:,} more" for step in found.outlook
        )
        return f"As a rough forecast, further labels like these would raise the share accepted to {steps}."
    if found.curve and not found.reachable and not found.missing:
        return "More labels would help only if fewer of them were wrong. You could also allow more error."
    return None
