"""A memory as a LanceDB row, and back."""

import json
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from sys import intern
from typing import Any

import numpy as np
import pyarrow as pa

from ebbing.memory.forgetting import Mode
from ebbing.memory.records import ClientRead, Memory, Revision, Scope, Source
from ebbing.store.embedding import Embedding
from ebbing.store.failures import decoding

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TIME = pa.timestamp("us", tz="UTC")
_TEXTS = pa.list_(pa.string())
_PLAIN = {
    "id": pa.string(),
    "text": pa.string(),
    "kind": pa.string(),
    "strength": pa.float64(),
    "draw": pa.float64(),
    "pinned": pa.bool_(),
    "lasting": pa.bool_(),
    "edited": pa.bool_(),
    "due": pa.date32(),
    "superseded_by": pa.string(),
    "extra": pa.string(),
}
_TIMES = ("said_at", "created_at", "updated_at", "last_recalled_at", "expires_at", "superseded_at")
_LISTS = ("topics", "review", "slots")
RECORD_COLUMNS = [*_PLAIN, *_TIMES, *_LISTS, "history"]
TEXT_COLUMNS = ["text", "history", "extra"]
SCHEMA = pa.schema(
    {
        "row": pa.string(),  # the scope's id and the memory's: unique in the table
        "scope": pa.string(),
        "app": pa.string(),
        "user": pa.string(),
        "serial": pa.int64(),  # the write that stored it, so that other processes can follow
        **_PLAIN,
        **dict.fromkeys(_TIMES, _TIME),
        **dict.fromkeys(_LISTS, _TEXTS),
        "history": pa.string(),  # JSON: sources, revisions, recalls, the private mark and clients' reads
        "embedder": pa.string(),
        "vector": pa.binary(),  # float32 of any width, so that the embedder can change row by row
    }
)


def row_id(scope_id: str, memory_id: str) -> str:
    return f"{scope_id}:{memory_id}"


def to_rows(scope: Scope, serial: int, entries: Sequence[tuple[Memory, Embedding]]) -> pa.Table:
    scope_id = scope.id
    rows = [
        {name: getattr(memory, name) for name in (*_PLAIN, *_TIMES, *_LISTS)}
        | {"row": row_id(scope_id, memory.id), "scope": scope_id, "app": scope.app, "user": scope.user}
        | {"serial": serial, "history": _history(memory), "embedder": embedding.embedder}
        | {"vector": embedding.vector.astype("<f4").tobytes()}
        for memory, embedding in entries
    ]
    return pa.Table.from_pylist(rows, schema=SCHEMA)


def to_memories(rows: pa.RecordBatch, mode: Mode) -> Iterator[Memory]:
    # Equal times, ids and topic lists share one object: it matters at 100,000 rows.
    times = cache(_time)
    shared: dict[tuple[str, ...], tuple[str, ...]] = {}
    columns = {name: rows[name].to_pylist() for name in _PLAIN}
    columns["kind"] = list(map(intern, columns["kind"]))
    columns |= {name: list(map(times, rows[name].cast(pa.int64()).to_pylist())) for name in _TIMES}
    columns |= {
        name: [shared.setdefault(t, t) for t in map(tuple, rows[name].to_pylist())] for name in _LISTS
    }
    with decoding("a memory's history"):
        for history, *values in zip(rows["history"].to_pylist(), *columns.values(), strict=True):
            sources, revisions, recalls, *newer = json.loads(history)
            private, reads = newer or (None, ())
            yield Memory(
                **dict(zip(columns, values, strict=True)),
                sources=tuple(_source(times(at), *rest) for at, *rest in sources),
                revisions=tuple(Revision(text, times(at), times(until)) for text, at, until in revisions),
                recalls=tuple(map(times, recalls)),
                private=private,
                reads=tuple(ClientRead(client, times(at), count) for client, at, count in reads),
                mode=mode,
            )


def to_embeddings(rows: pa.RecordBatch) -> Iterator[tuple[str, Embedding]]:
    columns = (rows[name].to_pylist() for name in ("id", "embedder", "vector"))
    for memory_id, embedder, vector in zip(*columns, strict=True):
        yield memory_id, Embedding(embedder, np.frombuffer(vector, dtype="<f4"))


def _source(at: datetime, key: str, event_id: str, chat_id: str, spans: list[Any], batch: str) -> Source:
    event_id = key if event_id == key else event_id
    return Source(at, key, event_id, intern(chat_id), tuple(map(tuple, spans)), intern(batch))


def _time(micros: int | None) -> Any:
    return None if micros is None else _EPOCH + timedelta(microseconds=micros)


def _micros(time: datetime | None) -> int | None:
    return None if time is None else (time - _EPOCH) // timedelta(microseconds=1)


def _history(memory: Memory) -> str:
    sources = [[_micros(s.at), s.key, s.event_id, s.chat_id, s.spans, s.batch] for s in memory.sources]
    revisions = [[r.text, _micros(r.replaced_at), _micros(r.expires_at)] for r in memory.revisions]
    reads = [[read.client, _micros(read.last_at), read.times] for read in memory.reads]
    recalls = [_micros(at) for at in memory.recalls]
    return json.dumps([sources, revisions, recalls, memory.private, reads], ensure_ascii=False)
