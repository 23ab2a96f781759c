"""Lay out the drawn pieces: a card for each task, the shuffle between, the panels below."""

import math
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from html import escape
from itertools import groupby, zip_longest
from operator import itemgetter
from typing import Any

from ..engine.pairs import Pair
from ..recorder import TaskTrace
from ..result import MAP_COUNTERS, REDUCE_COUNTERS, plural
from ..trace import Trace
from .markup import bands, bar, colour, columns, span, tag
from .text import as_text

TALL = 16  # lines in a card that scrolls
ARROW = "16px"
CHARACTERS = 106  # across all the columns, in a cell 880 px wide
SHARED = ("pairs", "combined", "output")  # columns in which the pairs of one call share lines
HEADINGS = {
    "input": "input",
    "pairs": "mapper yields",
    "groups": "groups in this task",
    "combined": "combiner yields",
    "sorted": "sorted groups",
    "output": "reducer yields",
}


@dataclass
class Card:
    """The HTML of one task, collected stage by stage."""

    task: TaskTrace
    facts: list[str] = field(default_factory=list)
    rows: list[str] = field(default_factory=list)  # the mapper's or reducer's calls
    sizes: dict[str, list[tuple[int, int]]] = field(default_factory=lambda: defaultdict(list))
    # A map task:
    partitions: list[str] = field(default_factory=list)
    sent: list[tuple[int, Pair, list[str]]] = field(default_factory=list)  # reducer, group, nodes
    painted: int | None = None  # the step at which its pairs get their reducers' colours
    # A reduce task:
    arrived: str = ""
    sorted: int = 0  # the step at which its groups are sorted
    groups: dict[Any, tuple[str, str]] = field(default_factory=dict)  # node and HTML, by key

    def note(self, column: str, step: int, key: str, value: str) -> None:
        """Remember how wide something is, in characters, and the step that draws it."""
        wide = sum(unicodedata.east_asian_width(c) == "W" for c in key + value)
        self.sizes[column].append((step, len(key) + len(value) + wide + 3))

    def height(self, widths: dict[str, float]) -> int:
        """Estimate the lines of text that the card needs, with columns of these widths."""

        def lines(column: str) -> list[int]:
            rows = groupby(self.sizes[column], itemgetter(0) if column in SHARED else id)
            return [_lines([size for _, size in row], widths[column]) for _, row in rows]

        def beside(first: str, second: str) -> int:
            return sum(map(max, zip_longest(lines(first), lines(second), fillvalue=1)))

        if self.task.stage == "reduce":
            return beside("sorted", "output")
        return max(beside("input", "pairs"), beside("groups", "combined") + len(self.partitions))


def _lines(sizes: list[int], width: float) -> int:
    lines, used = 0, width
    for size in sizes:
        if used + size > width:
            lines, used = lines + math.ceil(size / width), 0
        used += size
    return lines


def board(
    trace: Trace,
    cards: list[Card],
    traffic: dict[tuple[int, int], tuple[int, int]],
    folded: bool,
) -> str:
    """Return the cards under their headings. A column's width follows the text in it."""

    def width(column: str, most: int = 30) -> int:
        lengths = sorted(size for card in cards for _, size in card.sizes[column]) or [0]
        return max(13, min(most, lengths[len(lengths) * 9 // 10]))

    combines = any(task.combines for task in trace.maps)
    per_call = max((len(call.pairs) for task in trace.reduces for call in task.calls), default=0)
    output = min(32, width("output") * (2 if per_call > 2 else 1))
    calls = [("input", width("input", 24)), ("pairs", width("pairs") + 1)]
    groups = [("groups", width("groups"))] + [("combined", width("combined"))] * combines
    reduces = [("sorted", width("sorted")), ("output", output)]
    parts = [calls, groups, reduces] if trace.reduces else [calls]
    sizes = [sum(size for _, size in part) + 2 for part in parts]
    grids = [
        columns(part[0][1], ARROW, part[1][1]) if len(part) > 1 else columns(1) for part in parts
    ]
    heads = [
        tag("row", span("", "").join(span("head", HEADINGS[name]) for name, _ in part), style=grid)
        for part, grid in zip(parts, grids)
    ]
    loads = trace.loads
    widths = dict.fromkeys(HEADINGS, 20.0)
    widths |= {name: size * CHARACTERS / sum(sizes) for part in parts for name, size in part}
    lines = {card.task.label: card.height(widths) for card in cards}
    tall = folded or max(lines.values(), default=0) > 2 * TALL

    def listing(rows: list[str], grid: str, classes: str = "", at: int | None = None) -> str:
        html = "".join(rows)
        for kind in ('class="mr-row"', 'class="mr-row mr-failed"'):  # every row shares one grid
            html = with_style(html, kind, grid)
        return tag(f"list {classes}" + " tall" * tall, html, at=at)

    def draw(card: Card) -> str:
        task = card.task
        reducer = task.number if task.stage == "reduce" else None
        load = loads.get(f"{task.stage}-{task.number}", 0)
        most = max((n for name, n in loads.items() if name.startswith(task.stage)), default=0)
        title = tag("title", span(f"name {colour(reducer)}", task.label), tag("facts", *card.facts))
        title += bar(load / most, reducer) if folded and most else ""
        if task.stage == "reduce":
            body = tag(
                "stack",
                listing([card.arrived], "", "layer"),
                listing(card.rows, grids[2], "layer", card.sorted),
            )
        elif trace.reduces:
            lists = listing(card.rows, grids[0]), listing(card.partitions, grids[1], "partitions")
            body = tag("halves", *lists, style=columns(*sizes[:2]))
        else:
            body = listing(card.rows, grids[0])
        return tag(f"card {colour(reducer)}", title, body, card=task.label, painted=card.painted)

    def side(stage: str) -> tuple[str, list[int]]:
        mine = [card for card in cards if card.task.stage == stage]
        heights = [
            2 + max(1, min(lines[card.task.label], TALL if tall else 10**6)) for card in mine
        ]
        rows = f"grid-template-rows:{' '.join(f'{height}fr' for height in heights)}"
        return tag("side", *map(draw, mine), style=rows), heights

    (left, left_heights), (right, right_heights) = side("map"), side("reduce")
    if not trace.reduces:
        return tag("heads", tag("inset", heads[0])) + tag("board", tag("tasks", left))
    grid = columns(sizes[0] + sizes[1], "56px", sizes[2])
    left_heads = tag("halves inset", heads[0], heads[1], style=columns(*sizes[:2]))
    shuffle = tag("bands", bands(traffic, left_heights, right_heights))
    return tag(
        "heads", left_heads, span("head middle", "shuffle"), tag("inset", heads[2]), style=grid
    ) + tag("board", tag("tasks", left, shuffle, right, style=grid))


def with_style(html: str, opening: str, style: str) -> str:
    """Return `html` with a style on each element that opens so. Data never does."""
    first, *others = html.split(opening)
    return opening.join([first, *(rest.replace(">", f' style="{style}">', 1) for rest in others)])


def code_panel(trace: Trace, steps: list[dict[str, Any]]) -> str:
    """Return the user's functions. Each step shows one; a still picture shows the last step's."""
    places = trace.error.places if trace.error else ()
    panels, last = [], "mapper"
    for role, code in trace.code.items():
        wrong = {number for file, number, _ in places if file == code.file}
        lines = [
            tag("codeline", escape(line) or " ", line=number, wrong=1 if number in wrong else None)
            for number, line in enumerate(code.lines, code.first)
        ]
        if wrong & set(range(code.first, code.first + len(lines))):
            steps[-1]["role"] = steps[-1]["role"] if steps[-1].get("lines") is not None else role
        panels.append((role, lines))
    for step in steps:  # a step that calls none of the user's code keeps the last function up
        last = step["role"] = step["role"] if step.get("role") in trace.code else last
    shown = [
        tag("code layer" + " other" * (role != last), *lines, role=role) for role, lines in panels
    ]
    return tag("panel", tag("arguments"), tag("stack", *shown))


def totals_panel(trace: Trace, ends: dict[str, int], folded: bool) -> str:
    """Return the job's totals. Each appears once its stage has ended."""
    if trace.error:
        return ""
    counters, last = trace.counters, max(ends.values())
    rows = [("records read", f"{counters['map_input_records']:,}", 0)]
    rows.append(
        ("pairs from the mapper", f"{counters['map_output_records']:,}", ends.get("map", 0))
    )
    if trace.reduces:
        rows.append(("pairs shuffled", f"{counters['reduce_input_records']:,}", ends["shuffle"]))
    if groups := trace.groups:
        key = max(groups, key=lambda key: len(groups[key]))
        rows.append(
            (
                "largest group",
                f"{as_text(key, 20)}, {plural(len(groups[key]), 'value')}",
                ends["sort"],
            )
        )
    for key, weight in trace.weights.most_common(3 if folded and trace.reduces else 0):
        rows.append(("heavy key", f"{as_text(key, 20)}, {plural(weight, 'pair')}", ends["map"]))
    own = [name for name in counters if name not in MAP_COUNTERS + REDUCE_COUNTERS]
    rows += [(name, f"{counters[name]:,}", last) for name in own[:8]]
    rows += [("and more counters", f"{len(own) - 8:,}", last)] * (len(own) > 8)
    return tag(
        "totals", *(span("label", name) + span("total", text, at=at) for name, text, at in rows)
    )
