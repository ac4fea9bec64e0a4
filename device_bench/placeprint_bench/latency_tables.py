"""A benchmark's figures as tables, for the terminal and for the page."""

from collections.abc import Iterator
from typing import Any, NamedTuple

_COLUMNS = ("Queries", "p50 ms", "p90 ms", "p99 ms", "Max ms", "Late", "Top-1", "Named", "Wrong")


class Table(NamedTuple):
    title: str
    headings: tuple[str, ...]
    rows: list[tuple[object, ...]]


def benchmark_tables(figures: dict[str, Any]) -> Iterator[Table]:
    for title, stream in ("Known places", figures), ("Unknown places", figures["unknown"]):
        if stream is not None:
            rows = [("placeprint", *_cells(stream))]
            rows += [
                (f"{name} ({peer['ratio']:.1f}× our time)", *_cells(peer))
                for name, peer in stream["peers"].items()
            ]
            yield Table(title, ("Recognizer", *_COLUMNS), rows)
    if figures["budgets"]:
        rows = [
            (f"{b['budget_ms']:.2f} ms ({b['share_of_median']:g}× the median)", *_cells(b))
            for b in figures["budgets"]
        ]
        yield Table("Budgets", ("Budget", *_COLUMNS), rows)
    stages = [*figures["stages_ms"].items(), ("decoding a file, apart", figures["decode_ms"])]
    yield Table("Stages", ("Stage", "Median ms"), [(stage, f"{ms:.2f}") for stage, ms in stages])

    system, memory = figures["system"], figures["peak_memory_mb"]
    before, after = system["temperature_c"]
    yield Table(
        "This device",
        ("Item", "Value"),
        [
            ("Budget", "none" if figures["budget_ms"] is None else f"{figures['budget_ms']:g} ms"),
            (
                "Cold start",
                f"{figures['cold_start_ms']:.0f} ms (imports alone: "
                f"{figures['bare_import_ms']:.0f} ms)",
            ),
            ("Peak memory", "not reported" if memory is None else f"{memory:.0f} MB"),
            ("Board", f"{system['board']}, {system['cores']} cores"),
            ("SIMD path", system["simd"]),
            ("Threads", system["threads"]),
            (
                "Temperature",
                "not reported" if None in (before, after) else f"{before:.0f} to {after:.0f} °C",
            ),
            ("Throttled", {None: "not reported", True: "yes", False: "no"}[system["throttled"]]),
        ],
    )


def _cells(stream: dict[str, Any]) -> tuple[object, ...]:
    wrong = stream["named_wrong"] if stream["unknown_named"] is None else stream["unknown_named"]
    shares = (
        "–" if share is None else f"{share:.1%}"
        for share in (stream["top1"], stream["named_right"], wrong)
    )
    late = "–" if stream["budget_ms"] is None else stream["deadline_misses"]
    return (
        stream["queries"],
        *(f"{ms:.2f}" for ms in stream["latency_ms"].values()),
        late,
        *shares,
    )
