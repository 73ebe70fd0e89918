"""`directqe inspect`: pseudo data's statistics, and examples beside their references."""

from itertools import pairwise
from pathlib import Path

from rich.console import Console
from rich.text import Text

from directqe.pseudo.statistics import SCORE_BINS, Statistics, find_shards, measure, sample
from directqe.terminal import marked
from directqe.text.display import inert

_BAR_WIDTH = 40


def show(path: Path, examples: int, seed: int) -> None:
    console, shards = Console(soft_wrap=True, highlight=False), find_shards(path)
    statistics = measure(shards)
    console.print(f"{statistics.rows:,} rows in {len(shards)} shards of {len(statistics.rows_by_round)} rounds")
    if statistics.rows:
        _show_statistics(console, statistics)
    for example in sample(shards, examples, seed):
        score = ", source changed" if example.score is None else f", score {example.score:.2f}"
        origin = f", from {inert(example.origin)}" if example.origin else ""
        console.print(Text(f"\npair {example.id}{score}{origin}{', critical' if example.critical else ''}", "bold"))
        console.print("  src", marked(example.src))
        if example.ref:
            console.print("  ref", marked(example.ref))
        console.print("  mt ", marked(example.mt, example.tags, example.gap_tags))


def _show_statistics(console: Console, statistics: Statistics) -> None:
    console.print(f"BAD words      {statistics.bad_words / max(statistics.words, 1):.1%} of {statistics.words:,}")
    if origins := statistics.rows_by_origin.most_common():
        shares = ", ".join(f"{name} {rows / statistics.rows:.1%}" for name, rows in origins)
        console.print(Text(f"origins        {inert(shares)}"))
    console.print(f"distinct rows  {statistics.distinct_rows / statistics.rows:.1%} across rounds\n\nscore")
    for (low, high), count in zip(pairwise(SCORE_BINS), statistics.histogram, strict=True):
        bar = "█" * round(_BAR_WIDTH * count / statistics.histogram.max())
        console.print(f"  {low:.1f}-{high:.1f} {count:>9,}", Text(bar, "cyan"))
