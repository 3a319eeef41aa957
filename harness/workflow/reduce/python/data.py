"""Edits that leave a data file out, or cut it down."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Hashable, Iterator
from dataclasses import replace
from pathlib import Path

import trees
from edit import Edit, halves
from program import Program

LARGEST_CUT_FILE = 64 << 20
FEW_ROWS = (1, 2, 4, 16)
MOST_ROWS_TRIED_ALONE = 6
DELIMITERS = {".csv": ",", ".tsv": "\t"}


def drop_files(program: Program) -> Iterator[Edit]:
    for names in halves(sorted(program.data, key=str), len(program.data)):
        rest = {name: each for name, each in program.data.items() if name not in names}
        smaller = replace(program, data=rest)
        yield Edit("files", frozenset(("files", name) for name in names), smaller.tidied)


def prune(value: object, words: set[str], most: int | None) -> object:
    """Keep the keys that the code names, where it names any, and the first elements of lists."""
    if isinstance(value, dict):
        named = [key for key in value if key in words] or list(value)
        return {key: prune(value[key], words, most) for key in named}
    if isinstance(value, list):
        return [prune(each, words, most) for each in value[:most]]
    return value


def list_lists(value: object) -> Iterator[list[object]]:
    if isinstance(value, list):
        yield value
    if isinstance(value, (list, dict)):
        for each in value.values() if isinstance(value, dict) else value:
            yield from list_lists(each)


def cut_json(content: bytes, words: set[str]) -> Iterator[tuple[Hashable, str]]:
    value = json.loads(content)
    for most in (*FEW_ROWS, None):
        yield most, json.dumps(prune(value, words, most), indent=1) + "\n"
    longest: list[object] = max(list_lists(value), key=len, default=[])
    for key, rows in list(cut_rows([json.dumps(each) for each in longest])):
        longest[:] = map(json.loads, rows)
        yield ("longest", key), json.dumps(value, indent=1) + "\n"


def cut_rows(rows: list[str]) -> Iterator[tuple[Hashable, list[str]]]:
    """The first few often do. Else halving finds the row that matters."""
    for count in FEW_ROWS:
        yield count, rows[:count]
    state = (len(rows), *rows[:1], *rows[-1:])
    if len(rows) > MOST_ROWS_TRIED_ALONE:
        yield (state, "first half"), rows[: len(rows) // 2]
        yield (state, "second half"), rows[len(rows) // 2 :]
    elif len(rows) > 1:
        yield from (((row,), rows[:index] + rows[index + 1 :]) for index, row in enumerate(rows))


def join_cells(cells: list[str], delimiter: str) -> str:
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter, lineterminator="\n").writerow(cells)
    return line.getvalue()


def cut_table(text: str, delimiter: str, words: set[str]) -> Iterator[tuple[Hashable, str]]:
    table = list(csv.reader(io.StringIO(text.lstrip("\ufeff"), newline=""), delimiter=delimiter))
    lines = [join_cells(cells, delimiter) for cells in table]
    yield from ((key, "".join(lines[:1] + rows)) for key, rows in cut_rows(lines[1:]))
    for header in table[:1]:
        named = [index for index, name in enumerate(header) if name in words] or [0]
        narrow = [[cell for index, cell in enumerate(each) if index in named] for each in table]
        yield "columns", "".join(join_cells(cells, delimiter) for cells in narrow)


def list_cuts(name: str, content: bytes, words: set[str]) -> list[tuple[Hashable, str]]:
    """Give none for a file that is not what its name says, or no text at all."""
    suffix = Path(name).suffix.lower()
    try:
        text = content.decode(errors="surrogateescape")
        if suffix == ".json":
            return list(cut_json(content, words))
        if "\0" in text:
            return []
        if suffix in DELIMITERS:
            return list(cut_table(text, DELIMITERS[suffix], words))
        return [(key, "".join(rows)) for key, rows in cut_rows(text.splitlines(keepends=True))]
    except (ValueError, csv.Error):
        return []


def cut_files(program: Program) -> Iterator[Edit]:
    words = {text for module in program.modules.values() for text in trees.texts(module)}
    for name, content in program.data.items():
        if isinstance(content, Path):
            content = content.read_bytes() if content.stat().st_size <= LARGEST_CUT_FILE else b""
        for key, text in list_cuts(name, content, words) if content else []:
            cut = text.encode(errors="surrogateescape")
            smaller = replace(program, data={**program.data, name: cut})
            yield Edit("data", frozenset([("data", (name, key))]), smaller.tidied)
