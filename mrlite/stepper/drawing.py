"""Draw one job, stage by stage: each thing that happens is a step, and each thing drawn a node."""

from collections import Counter, defaultdict
from html import escape
from typing import Any

from ..engine.pairs import Pair
from ..recorder import Call, TaskTrace
from ..result import plural
from ..trace import Trace
from . import sentences
from .board import ROW, Card, board
from .fold import Fold
from .foot import code_panel, totals_panel
from .markup import colour, span, tag
from .text import as_line, as_text, names


class Drawing:
    """One job, drawn stage by stage."""

    def __init__(self, trace: Trace, number: int, fold: Fold, nodes: dict[str, list[Any]]) -> None:
        self.trace, self.number, self.fold, self.nodes = trace, number, fold, nodes
        self.steps: list[dict[str, Any]] = []
        self.cards = {task.label: Card(task) for task in trace.maps + trace.reduces}
        self.card: Card  # the one being drawn
        self.keys: dict[Any, int] = {}  # each key that is drawn, and its index
        self.feeds: dict[tuple[Any, ...], list[str]] = defaultdict(list)  # the nodes behind a group
        self.needed: set[int] = set()  # the outputs of the job before that are drawn here
        self.traffic: dict[tuple[int, int], tuple[int, int]] = {}
        self.outputs = 0  # so far
        self.routes = {
            key: (task.group_of(key), reducer)
            for task in trace.maps
            for reducer, groups in task.sent.items()
            for key in groups
        }

    def job(self) -> dict[str, Any]:
        trace = self.trace
        self._split()
        for task in trace.maps:
            self._calls(task, "map", "mapper")
        if trace.reduces:
            self._groups()
        if trace.reduces and not self._stopped_in_map():
            self._shuffle_and_sort()
            for task in trace.reduces:
                self._calls(task, "reduce", "reducer")
        if trace.error and not any(step.get("failed") for step in self.steps):
            self._step(self.steps[-1]["stage"], sentences.failure(trace), failed=True)
        elif not trace.error:
            self._step("reduce" if trace.reduces else "map", sentences.done(trace))
        ends = {step["stage"]: index for index, step in enumerate(self.steps)}
        note = sentences.folded(len(self.fold.keys), len(trace.groups)) if self.fold.folded else ""
        cards = list(self.cards.values())
        return {
            "html": board(trace, cards, self.traffic, self.fold.folded)
            + (tag("note", note) if note else "")
            + tag(
                "foot", code_panel(trace, self.steps), totals_panel(trace, ends, self.fold.folded)
            ),
            "steps": self.steps,
            "keys": [self._about(key) for key in self.keys],
            "folded": self.fold.folded,
        }

    def _stopped_in_map(self) -> bool:
        return bool(self.trace.error) and not any(task.calls for task in self.trace.reduces)

    def _about(self, key: Any) -> dict[str, Any]:
        route = self.routes.get(key)
        return {
            "names": names(key),
            "why": sentences.why(self.trace, key, *route) if route else "",
            "folded": bool(route and self.fold.folded and route[0] not in self.fold.keys),
        }

    def _step(self, stage: str, text: str, ask: str = "", **more: Any) -> dict[str, Any]:
        self.steps.append({"stage": stage, "text": text, "ask": ask, "focus": [], **more})
        return self.steps[-1]

    @property
    def now(self) -> int:
        return len(self.steps) - 1

    def _node(
        self, parents: list[str], key: int | None = None, line: int = 0, name: str = ""
    ) -> str:
        name = name or str(len(self.nodes))
        self.nodes[name] = [self.number, self.now, parents, key, line]
        return name

    def _chip(
        self,
        column: str,
        pair: Pair,
        parents: list[str],
        reducer: int | None,
        line: int = 0,
        name: str = "",
    ) -> tuple[str, str]:
        """Return the node and the HTML of a pair or group, which appears at the current step."""
        most = self.fold.characters
        room = most
        if column in ("groups", "sorted", "arrived"):  # whole, unless the scene is folded
            room = 10**6 if not self.fold.folded else most if len(pair[1]) <= 3 else 8
        key, value = as_text(pair[0], most), as_text(pair[1], room)
        row = self.now if column in ("pairs", "combined", "output") else len(self.nodes)
        self.card.texts[column].append((row, key, value))
        node = self._node(parents, self.keys.setdefault(pair[0], len(self.keys)), line, name)
        paint = colour(reducer)
        routed = column == "pairs" and reducer is not None and len(self.trace.reduces) > 1
        badge = span("badge", str(reducer)) if routed else ""
        parts = badge, span(f"key {paint}", key), span("value", value)
        return node, tag(f"chip {paint}", *parts, name="span", node=node, at=self.now)

    def _more(self, hidden: int, noun: str, at: int | None = None) -> str:
        return span("more", f"and {plural(hidden, f'more {noun}')}", at=at) if hidden else ""

    def _split(self) -> None:
        counts = [sum(call.input is not None for call in task.calls) for task in self.trace.maps]
        files = {getattr(task.split, "name", "") for task in self.trace.maps}
        self._step("split", sentences.start(self.trace, sum(counts)))
        for task, count in zip(self.trace.maps, counts):
            self._step("split", sentences.split(task, count), card=task.label)
            file = f"{task.split.name} · " if len(files) > 1 else ""
            self.cards[task.label].facts.append(span("fact", f"{file}{plural(count, 'record')} in"))

    def _record(self, task: TaskTrace, number: int, record: Pair, last: bool) -> tuple[str, str]:
        """Return the node and the HTML of an input record."""
        key, value = record
        if task.split.lines:
            text = as_line(value, 2 * self.fold.characters)
            if last and task.overhang and text == value:
                text = f"{value.removesuffix(task.overhang)}✂{task.overhang}"
        else:
            text = f"{as_text(key, self.fold.characters)}, {as_text(value, self.fold.characters)}"
        self.card.texts["input"].append((len(self.nodes), str(number), text))
        if self.trace.previous:
            self.needed.add(number - 1)
        node = self._node([f"{self.number - 1}.{number - 1}"] if self.trace.previous else [])
        return node, tag(
            "record", span("number", str(number)), span("text", text), name="span", node=node
        )

    def _calls(self, task: TaskTrace, stage: str, role: str) -> None:
        """Draw a map or reduce task's calls, after those of each attempt that was lost."""
        card = self.card = self.cards[task.label]
        for attempt, calls in enumerate(task.lost, 1):
            begins = self.now + 1
            rows = self._rows(task, role, calls, lost=True)
            self._step(
                stage,
                *sentences.crash(task, attempt, sum(len(c.pairs) for c in calls)),
                card=task.label,
            )
            title = (
                span("label", f"attempt {attempt}"),
                span("crash", " ✗ crashed, thrown away", at=self.now),
            )
            card.rows.append(tag("lost", tag("line", *title), *rows, at=begins))
        card.rows += self._rows(task, role, task.calls)
        if all(call.state == "done" for call in task.calls) and (
            task.calls or not self.trace.error
        ):
            out = plural(len(task.pairs), "pair") if stage == "map" else f"{len(task.pairs):,}"
            card.facts.append(span("fact", f" · {out} out", at=self.now))

    def _rows(self, task: TaskTrace, role: str, calls: list[Call], lost: bool = False) -> list[str]:
        rows, card = [], self.cards[task.label]
        before = int(bool(calls) and calls[0].input is None)  # a per_task function yielded first
        last = max((index for index, call in enumerate(calls) if call.input), default=0)
        final = not lost and (role == "reducer" or not self.trace.reduces)
        places = [self.outputs]
        for call in calls:
            places.append(places[-1] + len(call.pairs))
        self.outputs = places[-1] if final else self.outputs
        given: list[str] = []
        for index, call in self.fold.calls_of(task, calls):
            number = task.first + index - before
            if call.input is None:
                subject = ""
            elif role == "mapper":
                subject = escape(task.split.describe(number))
            else:
                senders = self._senders(task, call.input[0])
                subject = sentences.group(*call.input, senders)
            step = None if call.state == "waiting" else self._call_step(task, role, call, subject)
            if call.input is None:
                parents, html = (
                    given,
                    span("label", "end of the task" if index else "start of the task", at=self.now),
                )
            else:
                if role == "mapper":
                    node, html = self._record(task, number, call.input, index == last and not lost)
                else:
                    node, html = (
                        card.groups[call.input[0]] if not lost else self._sorted(task, call.input)
                    )
                parents, given = [node], [*given, node]
            if step is None:
                rows.append(tag("row", html, style=ROW))
                continue
            step["focus"] += parents if call.input else []
            yields = self._yields(task, role, call, parents, lost, places[index] if final else None)
            rows.append(
                tag(
                    "row" + " failed" * (call.state == "failed"),
                    html,
                    *yields,
                    style=ROW,
                    row=self.now,
                )
            )
        hidden = len(calls) - len(rows)
        return [*rows, self._more(hidden, "record" if role == "mapper" else "group")]

    def _call_step(self, task: TaskTrace, role: str, call: Call, subject: str) -> dict[str, Any]:
        code = self.trace.code[role]
        per_task = len(code.arguments) == 1
        text, ask = sentences.call(task, role, call, subject, per_task)
        labels = code.arguments if len(code.arguments) > 1 else ["key", "value"]
        values = [as_text(part, 100) for part in call.input or ()]
        return self._step(
            {"mapper": "map", "combiner": "combine", "reducer": "reduce"}[role],
            sentences.failure(self.trace) if call.state == "failed" else text,
            ask,
            role=role,
            arguments=", ".join(f"{label} = {value}" for label, value in zip(labels, values)),
            lines=sorted(set(call.lines)),
            failed=call.state == "failed",
        )

    def _yields(
        self,
        task: TaskTrace,
        role: str,
        call: Call,
        parents: list[str],
        lost: bool,
        place: int | None,
    ) -> list[str]:
        """Return the arrow and the pairs of one call. `place` numbers them in the job's output."""
        chips = []

        def wanted(index: int) -> bool:
            needed = place is not None and place + index in self.fold.needed
            return needed or self.fold.follows(task, call.pairs[index][0])

        for index, _ in self.fold.pick(range(len(call.pairs)), self.fold.rows, wanted):
            pair, column = (
                call.pairs[index],
                {"mapper": "pairs", "combiner": "combined"}.get(role, "output"),
            )
            reducer = self.routes.get(pair[0], (None, None))[1] if role != "reducer" else None
            name = "" if place is None else f"{self.number}.{place + index}"
            node, html = self._chip(column, pair, parents, reducer, call.lines[index], name)
            if not lost:
                self.feeds[role, task.number, pair[0]].append(node)
            chips.append(html)
        notes = [span("label", f"{count.name} +{count.amount:,}") for count in call.counts]
        if call.state == "failed":
            notes.append(span("crash", "✗ fails here"))
        chips += [self._more(len(call.pairs) - len(chips), "pair"), *notes]
        content = "".join(chips) or span("label", "nothing")
        return [span("arrow", "→", at=self.now), tag("pairs", content, at=self.now)]

    def _groups(self) -> None:
        """Draw the groups in each map task: the combiner's calls first, and then the partitions."""
        drawn: dict[str, dict[Any, str]] = defaultdict(dict)
        for task in self.trace.maps:
            self.card = self.cards[task.label]
            for _, call in self.fold.pick(
                task.combines, 0, self._shown_in(task), 8 * self.fold.rows
            ):
                assert call.input
                key = call.input[0]
                step = self._call_step(task, "combiner", call, sentences.group(*call.input))
                # `check` may run the combiner again, on what it yielded
                earlier = self.feeds.pop(("combiner", task.number, key), None)
                node, html = self._map_group(task, call.input, earlier)
                step["focus"].append(node)
                yields = self._yields(task, "combiner", call, [node], False, None)
                row = tag(
                    "row" + " failed" * (call.state == "failed"),
                    html,
                    *yields,
                    style=ROW,
                    row=self.now,
                )
                drawn[task.label][key] = drawn[task.label].get(key, "") + row
        for task in self.trace.maps:
            card = self.card = self.cards[task.label]
            rows = drawn[task.label]
            if not self._stopped_in_map():
                self._step(
                    "partition",
                    *sentences.partition(self.trace, task),
                    card=task.label,
                    role="partitioner",
                )
                card.painted = self.now
                for reducer, groups in task.sent.items():
                    self._partition(task, reducer, list(groups.items()), rows)
                if not task.sent:
                    card.partitions.append(span("label", "no groups", at=self.now))
            card.partitions += rows.values()  # groups that the combiner left empty, or failed on

    def _shown_in(self, task: TaskTrace) -> Any:
        return lambda call: call.state == "failed" or self.fold.shows(task, call.input[0])

    def _map_group(
        self, task: TaskTrace, group: Pair, parents: list[str] | None = None
    ) -> tuple[str, str]:
        parents = parents or self.feeds["mapper", task.number, group[0]]
        return self._chip("groups", group, parents, self.routes.get(group[0], (None, None))[1])

    def _partition(
        self, task: TaskTrace, reducer: int, groups: list[Pair], rows: dict[Any, str]
    ) -> None:
        card, html = self.cards[task.label], []
        most = 3 * self.fold.rows if len(self.trace.maps) * len(self.trace.reduces) <= 64 else 1
        for _, (key, values) in self.fold.pick(
            groups, 0, lambda g: self.fold.shows(task, g[0]), most
        ):
            if task.combines:
                row, parents = rows.pop(key, ""), self.feeds["combiner", task.number, key]
            else:
                node, chip = self._map_group(task, (key, values))
                row, parents = tag("line", chip), [node]
            html.append(row)
            card.sent.append((reducer, (key, values), parents))
        title = span("label", f"for reduce {reducer}", at=self.now)
        more = self._more(len(groups) - len(html), "group", self.now)
        card.partitions.append(tag("partition", tag("line", title), *html, more))

    def _shuffle_and_sort(self) -> None:
        arrived: dict[int, list[str]] = defaultdict(list)
        totals = Counter[int]()
        for task in self.trace.reduces:
            self.card = self.cards[task.label]
            senders = [sender for sender in self.trace.maps if task.number in sender.sent]
            sizes = [sum(map(len, sender.sent[task.number].values())) for sender in senders]
            self._step("shuffle", *sentences.shuffle(task, sizes), card=task.label, moves=True)
            self.cards[task.label].facts.append(
                span("fact", f"{plural(sum(sizes), 'pair')} in", at=self.now)
            )
            for sender, size in zip(senders, sizes):
                self.traffic[sender.number, task.number] = size, self.now
                totals[task.number] += len(sender.sent[task.number])
                chips = []
                for reducer, group, parents in self.cards[sender.label].sent:
                    if reducer == task.number:
                        node, html = self._chip("arrived", group, parents, reducer)
                        self.feeds["arrived", reducer, sender.group_of(group[0])].append(node)
                        chips.append(html)
                more = self._more(len(sender.sent[task.number]) - len(chips), "group")
                title = span("label", f"from {sender.label}")
                arrived[task.number].append(tag("pairs", title, *chips, more, at=self.now))
        for task in self.trace.reduces:
            card = self.card = self.cards[task.label]
            groups = [call for call in task.calls if call.input]
            said = sentences.sort(self.trace, task, totals[task.number], len(groups))
            self._step("sort", *said, card=task.label, moves=True, role="group_by")
            card.arrived = tag("arrived", *arrived[task.number], until=self.now)
            card.sorted = self.now
            for _, call in self.fold.calls_of(task, groups):
                assert call.input
                card.groups[call.input[0]] = self._sorted(task, call.input)
            if not groups:
                card.rows.append(span("label", "no groups", at=self.now))

    def _sorted(self, task: TaskTrace, group: Pair) -> tuple[str, str]:
        return self._chip(
            "sorted", group, self.feeds["arrived", task.number, group[0]], task.number
        )

    def _senders(self, task: TaskTrace, key: Any) -> int:
        if "group_by" in self.trace.code:
            return 0
        return sum(key in sender.sent.get(task.number, ()) for sender in self.trace.maps)
