"""Markdown tables, printed a row at a time, and the check on every count."""

from collections.abc import Iterable


def heading(title: str, columns: list[str]) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    print("|" + "---|" * len(columns))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def checked(name: str, counts: Iterable[int | None]) -> str:
    """Return the count that all sources agree on, or end the benchmark."""
    known = [count for count in counts if count is not None]
    if len(set(known)) != 1:
        raise SystemExit(f"{name}: the counts disagree: {known}")
    return f"{known[0]:,}" + ("" if len(known) > 1 else " (unchecked)")
