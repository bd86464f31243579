"""Error against coverage, as a picture."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from weighin.audit.proof import Guarantee
from weighin.core import InputError


def plot_curve(guarantee: Guarantee, path: Path) -> None:
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"{path}: cannot draw this kind of file; end its name in .png, .svg or .pdf")
    if not guarantee.curve:
        raise InputError(f"{path}: there is nothing to plot yet; label a sample first")
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    coverage, error, bound = zip(
        *((p.coverage, p.error, p.error_bound) for p in guarantee.curve), strict=True
    )
    axes.fill_between(
        coverage, error, bound, alpha=0.15, linewidth=0, label="How high the true error may be (95%)"
    )
    axes.plot(coverage, error, marker=".", label="Error in the sample")
    axes.axhline(
        guarantee.max_error, color="firebrick", linestyle="--", linewidth=1, label="The most allowed"
    )
    if chosen := next((p for p in guarantee.curve if p.threshold == guarantee.threshold), None):
        axes.axvline(
            chosen.coverage, color="seagreen", label=f"Accepted, from confidence {chosen.threshold:.3f}"
        )
    else:  # the search starts at one threshold, so a dip elsewhere in the band proves nothing
        axes.text(0.02, 0.95, "The first threshold tested failed.", transform=axes.transAxes)
    axes.set(
        title=f"Error against coverage, from {guarantee.labels - guarantee.taught:,} random labels"
        + ("" if chosen else ": nothing is proven"),
        xlabel="Rows accepted, the most confident first",
        ylabel="Wrong among them",
        xlim=(0, 1),
        ylim=(0, min(1.0, 1.5 * max(bound[-1], guarantee.max_error))),
    )
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    figure.savefig(path, dpi=130)
