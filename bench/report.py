"""Saved results, and the table, list and chart that docs/performance.md makes of them."""

import json
import os
import platform
import re
import statistics
from collections import defaultdict
from pathlib import Path

import matplotlib.pyplot as plt
from targets import TARGETS, Figure, digits, duration

# How much of a target for speed should hold at each level. Nothing is promised of the baseline.
LEVELS = {"best": 1, "avx512": 1, "avx2": 2 / 3, "baseline": 0}
BLUE, ORANGE = "#0072b2", "#d55e00"


def _read(path):
    return [Figure(*row) for row in json.loads(path.read_text())]


def save(path, figures, merge):
    earlier = _read(path) if merge and path.exists() else []
    latest = {(figure.target, figure.case): figure for figure in earlier + figures}
    path.write_text(json.dumps(list(latest.values()), indent=1))


def _load(results, cpu):
    """The figures that have a value, by target."""
    figures = defaultdict(list)
    for path in sorted(results.glob(f"*.{cpu}.json")):
        for figure in _read(path):
            if figure.value is not None:
                figures[figure.target].append(figure)
    return {key: figures[key] for key in TARGETS if figures[key]}


def _missed(figure, cpu):
    target = TARGETS[figure.target]
    if target.beside:
        return figure.value < target.least * LEVELS[cpu]
    return target.most is not None and figure.value > target.most


def _amount(key, value):
    return digits(value) + TARGETS[key].unit


def line(figure, cpu):
    """A figure as it is printed during a run."""
    known = figure.value is not None
    value = _amount(figure.target, figure.value) if known else "no peer"
    mark = "MISSED" if known and _missed(figure, cpu) else ""
    seconds = duration(figure.seconds) if figure.seconds else ""
    return f"{figure.target:16} {figure.case:38} {seconds:>9} {value:>11} {mark:6} {figure.note}"


def _typical(figures):
    """The geometric mean of ratios, and the median of anything else."""
    ratios = TARGETS[figures[0].target].unit == "x"
    return (statistics.geometric_mean if ratios else statistics.median)(f.value for f in figures)


def _aim(key):
    target = TARGETS[key]
    if target.mean:
        return f"{target.mean:g}x, each {target.least:g}x"
    if target.beside:
        return f"{target.least:,g}x"
    return "" if target.most is None else f"at most {_amount(key, target.most)}"


def _table(best, lower):
    yield "| Work | Beside | Cases | Our time | Typical | Worst | Target | AVX2 | Baseline |"
    yield "|---|---|--:|--:|--:|--:|--:|--:|--:|"
    for key, figures in best.items():
        target = TARGETS[key]
        times = [figure.seconds for figure in figures if figure.seconds]
        worst = (min if target.beside else max)(figure.value for figure in figures)
        cells = [target.work, target.beside, str(len(figures))]
        cells += [duration(statistics.geometric_mean(times)) if times else ""]
        cells += [_amount(key, _typical(figures)), _amount(key, worst), _aim(key)]
        cells += [_amount(key, _typical(level[key])) if key in level else "" for level in lower]
        yield f"| {' | '.join(cells)} |"


def _shortfalls(groups, cpu):
    for key, figures in groups.items():
        target = TARGETS[key]
        behind = [
            f for f in figures if _missed(f, cpu) or (target.beside and f.value < 1 <= target.least)
        ]
        behind.sort(key=lambda figure: figure.value, reverse=not target.beside)
        cases = [f"{figure.case} {_amount(key, figure.value)}" for figure in behind]
        if target.mean and _typical(figures) < target.mean * LEVELS[cpu]:
            cases.insert(0, f"the mean {_amount(key, _typical(figures))}")
        if cases:
            beside = f", beside {target.beside}" if target.beside else ""
            level = "" if cpu == "best" else ", with AVX2"
            yield f"- {target.work}{beside}{level}: {'; '.join(cases)}."


def _chart(best, path):
    rows = {key: figures for key, figures in best.items() if TARGETS[key].beside}
    figure, axes = plt.subplots(figsize=(10, 1.2 + 0.27 * len(rows)), layout="constrained")
    for y, (key, figures) in enumerate(rows.items()):
        colours = [ORANGE if _missed(case, "best") else BLUE for case in figures]
        axes.scatter([case.value for case in figures], [y] * len(figures), 22, colours, alpha=0.7)
        axes.scatter(TARGETS[key].least, y, 130, "black", marker="|")
    labels = [f"{TARGETS[key].work} / {TARGETS[key].beside}" for key in rows]
    axes.set_yticks(range(len(rows)), labels, fontsize=8)
    axes.set(xscale="log", ylim=(len(rows), -1), xlabel="How many times as fast Wayfield is")
    axes.set_title("A dot is a case, orange if it misses its row's target (the bar)", fontsize=9)
    axes.xaxis.set_major_formatter("{x:,g}x")
    axes.axvline(1, color="grey", linewidth=0.8)
    axes.grid(alpha=0.2)
    path.parent.mkdir(exist_ok=True)
    figure.savefig(path, dpi=110)


def _machine():
    described = Path("/proc/cpuinfo")
    name = described.exists() and re.search(r"model name\s*: (.*)", described.read_text())
    return f"{name[1] if name else platform.machine()}, {os.cpu_count()} cores, {platform.system()}"


def publish(results, docs):
    """Rewrites the part of performance.md between its two marks, and the chart."""
    best, avx2, baseline = (_load(results, cpu) for cpu in ("best", "avx2", "baseline"))
    if not best:
        raise SystemExit(f"{results} holds no results: run the benchmark first")
    shortfalls = [*_shortfalls(best, "best"), *_shortfalls(avx2, "avx2")]
    lines = ["![Wayfield's lead in every case](images/performance.png)", ""]
    lines += [f"Measured on {_machine()}.", "", *_table(best, (avx2, baseline)), ""]
    lines += ["## Where a peer is ahead or a target is missed", "", *(shortfalls or ["Nowhere."])]
    page = docs / "performance.md"
    before, _, after = re.split(
        r"(?<=<!-- results -->\n)(.*)(?=<!-- end)", page.read_text(), flags=re.S
    )
    page.write_text(before + "\n".join(["", *lines, "", ""]) + after)
    _chart(best, docs / "images" / "performance.png")
