"""Draws recall against latency: plot.py FILE.png, with {title: {system: scores}} as JSON on its input."""

import json
import sys

from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, StrMethodFormatter

OURS, THEIRS = "#1f5fbf", "#6b7280"
ABOVE = {"xytext": (0, 7), "ha": "center", "va": "bottom"}
BELOW = {"xytext": (0, -8), "ha": "center", "va": "top"}
RIGHT = {"xytext": (8, 0), "ha": "left", "va": "center"}


def draw(panels, file):
    figure = Figure(figsize=(2 + 4.5 * len(panels), 4.2), layout="constrained")
    (row,) = figure.subplots(1, len(panels), sharex=True, sharey=True, squeeze=False)
    times = [scores["p50"] for systems in panels.values() for scores in systems.values()]
    for axes, (title, systems) in zip(row, panels.items(), strict=True):
        # Limits span a power of ten at least, so that the axis always has two labels.
        limits = (min(min(times) / 3, 1), max(max(times) * 4, 100))
        axes.set(xscale="log", xlim=limits, ylim=(0, 1.14), xlabel="Median latency, ms (log scale)")
        axes.set_title(title, loc="left", fontsize=11)
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(color="#e5e7eb")
        axes.set_axisbelow(True)
        for name, scores in systems.items():
            _mark(axes, name, scores["p50"], scores["recall"])
    row[0].set_ylabel("recall@10")
    note = "Up and to the left is better. Peers are in their no-LLM modes; all use the same embedder."
    figure.supxlabel(note, fontsize=9, color=THEIRS)
    figure.savefig(file, dpi=160)


def _mark(axes, name, p50, recall):
    colour = OURS if name.startswith("Doxa") else THEIRS
    axes.scatter(p50, recall, s=55, color=colour, zorder=3)
    # Points that tend to be neighbours are labelled on opposite sides.
    sides = {"Doxa, fast": ABOVE, "Doxa, thorough": ABOVE, "Graphiti": RIGHT}
    axes.annotate(
        f"{name}\n{recall:.2f}, {p50:,.{1 if p50 < 10 else 0}f} ms",
        (p50, recall),
        textcoords="offset points",
        color=colour,
        fontsize=9,
        **sides.get(name, BELOW),
    )


if __name__ == "__main__":
    draw(json.load(sys.stdin), sys.argv[1])
