"""The exponents fitted to attacks at toy block sizes, beside those of the bounds."""

from collections.abc import Iterator
from math import log2

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from widebench.analysis.plots.style import BLUE, GREY, RED, Plot, Subject
from widebench.analysis.toy.results import Series


def draw(subject: Subject) -> Iterator[Plot]:
    experiments: dict[str, list[Series]] = {}
    for (experiment, mode), series in subject.latest.toy.items():
        if subject.chosen([mode]) and series.points:
            experiments.setdefault(experiment, []).append(series)
    if not experiments:
        return
    heights = [len(each) + 0.4 for each in experiments.values()]
    figure = Figure((8.5, 1.5 + 0.2 * sum(heights) + 0.35 * len(heights)))
    column = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    for axes, (experiment, each) in zip(column, experiments.items(), strict=True):
        axes.set_title(f"{experiment}: {each[0].counts}", loc="left", fontsize=9, fontweight="bold")
        _draw_experiment(axes, each, subject)
    highest = max(series.exponent_high or 0 for each in experiments.values() for series in each)
    column[-1].set_xlim(0, max(highest, 1) + 0.05)
    column[-1].set_xlabel("exponent e, where the cost grows as 2^(e n) with the block size n")

    caption = "How the cost of attacks grows at toy block sizes"
    figure.suptitle(caption)
    note = "Dots: fitted exponents, with 95% intervals. Red bars: the bounds. Resisting proves nothing."
    subject.footnote(figure, [series.mode for each in experiments.values() for series in each], note)
    yield Plot("birthday", caption, figure)


def _draw_experiment(axes: Axes, each: list[Series], subject: Subject) -> None:
    for place, series in enumerate(each):
        if series.bound_exponent is not None:
            axes.plot(series.bound_exponent, place, "|", color=RED, markersize=11, markeredgewidth=1.8)
        if series.exponent_low is not None and series.exponent_high is not None:
            axes.hlines(place, series.exponent_low, series.exponent_high, color=BLUE, lw=1.3)
        if series.exponent is not None:
            axes.plot(series.exponent, place, "o", color=BLUE, markersize=4.5)
        else:
            axes.text(0.01, place, _without_fit(series), color=GREY, fontsize=8, verticalalignment="center")
    axes.set_yticks(range(len(each)), [subject.label(series.mode) for series in each])
    axes.set_xticks([0, 1 / 4, 1 / 3, 1 / 2, 2 / 3, 3 / 4, 1], ["0", "1/4", "1/3", "1/2", "2/3", "3/4", "1"])
    axes.set(ylim=(len(each) - 0.3, -0.7))
    axes.grid(axis="x")
    axes.tick_params(axis="y", length=0)


def _without_fit(series: Series) -> str:
    last = max(series.points, key=lambda point: point.bits)
    if series.outcome == "resists":
        return f"resisted a budget of 2^{log2(last.budget):.0f} at n = {last.bits}"
    return f"{series.outcome}; too few sizes for a fit"
