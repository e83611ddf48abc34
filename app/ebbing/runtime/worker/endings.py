"""Ends a reply that the model itself would not end."""

from collections.abc import Generator, Iterable, Iterator

LONGEST_CYCLE = 128  # tokens
CYCLES = 3
SHORTEST_LOOP = 64  # tokens; a table's rule or a row of zeros is shorter


def until_loop(tokens: Iterable[int]) -> Iterator[int]:
    """Small models can say one thing for ever. A repeat penalty would also bend the facts they quote."""
    seen: list[int] = []
    runs = [0] * (LONGEST_CYCLE + 1)  # by cycle length: tokens in a row that equal the one a cycle before
    for token in tokens:
        yield token
        for cycle in range(1, min(len(seen), LONGEST_CYCLE) + 1):
            runs[cycle] = runs[cycle] + 1 if seen[-cycle] == token else 0
            if runs[cycle] >= max((CYCLES - 1) * cycle, SHORTEST_LOOP - cycle):
                return
        seen.append(token)


def until_text(pieces: Iterable[str], stop: str) -> Generator[str, None, str | None]:
    """The pieces before `stop`. Whatever might be its beginning is held back until that is known.

    Returns the rest of the piece in which `stop` ended, or None if it never came.
    """
    held, rest = "", None
    for piece in pieces:
        held += piece
        if stop and stop in held:
            held, _, rest = held.partition(stop)
            break
        safe = next(at for at in range(len(held) + 1) if stop.startswith(held[at:]))
        if safe:
            yield held[:safe]
            held = held[safe:]
    if held:
        yield held
    return rest
