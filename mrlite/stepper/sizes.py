"""Estimate, in characters and lines, how much room the columns and the cards need."""

from itertools import groupby, zip_longest
from unicodedata import east_asian_width

CHARACTERS = 101  # across all the columns, in a cell 880 px wide
Text = tuple[int, str, str]  # the row that it is in, a key and a value
Texts = dict[str, list[Text]]  # by column


def _size(text: str) -> float:
    return (
        len(text) if text.isascii() else sum(1.7 if east_asian_width(c) == "W" else 1 for c in text)
    )


def column_widths(cards: list[Texts], names: list[str]) -> dict[str, float]:
    """Give each column room for its longest word, and share out the rest by need."""
    least, wanted = {}, {}
    for name in names:
        texts = [text for card in cards for text in card[name]][:300]
        words = [word for _, key, value in texts for word in [key, *value.split(" ")]]
        chips = sorted(_size(key + value) + 5 for _, key, value in texts) or [0]
        several = len(texts) > 2 * len({row for row, _, _ in texts})  # in each row
        least[name] = max(
            11, min(17, max(map(_size, words), default=0) + 2 + 2 * (name == "input"))
        )
        wanted[name] = max(
            least[name] + 1, 16, min(34, chips[len(chips) * 9 // 10] * (1 + several / 2))
        )
        if name == "pairs":
            one_line = chips[len(chips) * 9 // 10] + 1
    if 0 < one_line - least["pairs"] <= (CHARACTERS - sum(least.values())) / 2:
        least["pairs"] = one_line  # this column has the most rows, so it costs most to wrap
        wanted["pairs"] = max(wanted["pairs"], one_line)
    share = max(
        0, (CHARACTERS - sum(least.values())) / (sum(wanted.values()) - sum(least.values()))
    )
    return {name: round(least[name] + share * (wanted[name] - least[name]), 1) for name in names}


def _lines(sizes: list[float], width: float) -> int:
    """Return the lines that things of these sizes take, flowing one after another."""
    lines, used = 0, width
    for size in sizes:
        if used + size > width:
            lines, used = lines + 1 + int(size // (width + 1)), 0
        used += size
    return lines


def height(card: Texts, widths: dict[str, float], first: str, second: str) -> int:
    """Return the lines that two columns take in one card, side by side."""

    def rows(name: str) -> list[int]:
        width, heights = widths.get(name, 20), []
        for _, row in groupby(card[name][:300], lambda text: text[0]):
            chips = [(_size(key + value) + 4, value) for _, key, value in row]
            wrapped = [
                [_size(word) + 1 for word in value.split(" ")]
                for size, value in chips
                if size > width
            ]
            heights.append(
                _lines([size for size, _ in chips if size <= width], width)
                + sum((name != "input") + _lines(words, width - 1) for words in wrapped)
            )
        return heights

    return sum(map(max, zip_longest(rows(first), rows(second), fillvalue=1)))
