"""The page of `bench --report`."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from placeprint_bench.benchmark import Benchmark
from placeprint_bench.latency_tables import benchmark_tables
from placeprint_bench.page import Page


def write_latency_page(path: Path, model: str, benchmark: Benchmark) -> None:
    figure = Figure(figsize=(10, 3.8), layout="constrained")
    spread, trade = figure.subplots(1, 2)
    every = np.concatenate([stream.ms for stream in benchmark.streams.values()])
    bins = np.geomspace(every.min() * 0.9, every.max() * 1.1, 70).tolist()
    for name, stream in benchmark.streams.items():
        spread.hist(
            stream.ms,
            bins,
            weights=np.full(len(stream.ms), 100 / len(stream.ms)),
            alpha=0.8,
            label=name,
        )
    spread.set(
        xscale="log",
        xlabel="Latency (ms)",
        ylabel="Share of frames (%)",
        title="Latency distribution",
    )
    spread.xaxis.set_major_locator(LogLocator(subs=(1, 2, 3, 5)))
    spread.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    spread.xaxis.set_minor_formatter(NullFormatter())

    budgets = benchmark.figures["budgets"]
    for key, label in (
        ("top1", "top-1"),
        ("named_right", "named right"),
        ("named_wrong", "named wrong"),
    ):
        trade.plot(
            [b["budget_ms"] for b in budgets], [100 * b[key] for b in budgets], "o-", label=label
        )
    trade.set(xlabel="Budget (ms)", ylabel="Share of frames (%)", title="Accuracy against budget")
    for axes in spread, trade:
        axes.legend()
        axes.grid(alpha=0.3)

    page = Page(f"Latency of {model}")
    page.chart(figure, "The latency distribution, and accuracy against budget")
    for table in benchmark_tables(benchmark.figures):
        page.heading(table.title)
        page.table(table.headings, table.rows)
    page.write(path)
