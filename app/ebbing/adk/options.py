"""Reads the `custom_metadata` keys that ADK's Vertex AI Memory Bank service takes."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from pydantic_core import to_jsonable_python

from ebbing.adk.events import storable_json
from ebbing.bank import arguments
from ebbing.errors import InputError

Duration = timedelta | float | str

LONGEST = timedelta(days=365_000)
MANAGED_TOPICS = {
    "USER_PERSONAL_INFO": "personal",
    "USER_PREFERENCES": "preference",
    "KEY_CONVERSATION_DETAILS": "detail",
    "EXPLICIT_INSTRUCTIONS": "instruction",
}
# These steer a remote service's queue. Here every call finishes its work before it returns.
_WITHOUT_EFFECT = (
    "force_flush",
    "generation_trigger_config",
    "http_options",
    "stream_id",
    "wait_for_completion",
)


@dataclass(frozen=True)
class Defaults:
    """What the service was configured with."""

    ttl: timedelta | None
    revisions: bool
    revision_ttl: timedelta | None
    topics: Collection[str]


@dataclass(frozen=True)
class Options:
    """How one write is to be kept."""

    expires_at: datetime | None
    revision_ttl: timedelta | None  # zero when revisions are off
    revisions_expire_at: datetime | None
    disable_consolidation: bool
    memory_id: str
    topics: tuple[str, ...]
    allowed_topics: tuple[str, ...]
    metadata: dict[str, Any]
    overwrite_metadata: bool


def read_options(custom_metadata: Mapping[str, object], defaults: Defaults, now: datetime) -> Options:
    """Each known key is taken out as it is read. What is left is the caller's own metadata."""
    left = {key: value for key, value in custom_metadata.items() if value is not None}
    for key in (*_WITHOUT_EFFECT, "enable_consolidation"):
        left.pop(key, None)
    ttl = duration(left.pop("ttl", defaults.ttl), "ttl")
    revisions_expire_at = _time(left.pop("revision_expire_time", None), "revision_expire_time")
    usual = None if revisions_expire_at else defaults.revision_ttl
    revision_ttl = duration(left.pop("revision_ttl", usual), "revision_ttl")
    if flag(left.pop("disable_memory_revisions", not defaults.revisions), "disable_memory_revisions"):
        revision_ttl = timedelta(0)
    return Options(
        expires_at=_time(left.pop("expire_time", None if ttl is None else now + ttl), "expire_time"),
        revision_ttl=revision_ttl,
        revisions_expire_at=revisions_expire_at,
        disable_consolidation=flag(left.pop("disable_consolidation", False), "disable_consolidation"),
        memory_id=arguments.storable(left.pop("memory_id", ""), "memory_id"),  # type: ignore[arg-type]
        topics=topic_labels(left.pop("topics", ()), "topics"),
        allowed_topics=topic_labels(left.pop("allowed_topics", ()), "allowed_topics", defaults.topics),
        overwrite_metadata=_overwrites(left.pop("metadata_merge_strategy", "MERGE")),
        metadata=_metadata(left.pop("metadata", {}), left),
    )


def when_generating(custom_metadata: Mapping[str, object] | None) -> dict[str, object]:
    """For events and for consolidation, ADK reads `ttl` as `revision_ttl`."""
    given = dict(custom_metadata or {})
    ttl = given.pop("ttl", None)
    return given if given.get("revision_ttl") is not None else given | {"revision_ttl": ttl}


def duration(value: object, name: str) -> timedelta | None:
    if value is None:
        return None
    with suppress(ValueError, OverflowError):
        seconds = value.total_seconds() if isinstance(value, timedelta) else str(value).removesuffix("s")
        if timedelta(0) <= (span := timedelta(seconds=float(seconds))) <= LONGEST:
            return span
    raise InputError(f'`{name}` must be a duration such as "3600s" or a timedelta, not {value!r}.')


def flag(value: object, name: str) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"`{name}` must be True or False, not {value!r}.")
    return value


def topic_labels(value: object, name: str, known: Collection[str] | None = None) -> tuple[str, ...]:
    if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
        raise InputError(f"`{name}` must be a list of topics, not {value!r}.")
    labels = tuple(dict.fromkeys(_label(topic, name) for topic in value))
    if known is not None and (unknown := [label for label in labels if label not in known]):
        raise InputError(f"`{name}` names {unknown[0]!r}; the topics are {', '.join(known)}.")
    return labels


def _label(topic: object, name: str) -> str:
    """From a label, Vertex's name for it, or one of Vertex's topic ids as a mapping or a model."""
    plain = to_jsonable_python(topic, fallback=lambda _: None)
    if isinstance(plain, dict):
        plain = plain.get("managed_memory_topic") or plain.get("custom_memory_topic_label")
    if not isinstance(plain, str) or not plain.strip():
        raise InputError(f"`{name}` holds {topic!r}, which is not a topic.")
    return MANAGED_TOPICS.get(plain, plain)


def _time(value: object, name: str) -> datetime | None:
    """One without a time zone is local."""
    if value is None:
        return None
    try:
        return datetime.fromisoformat(str(value)).astimezone()
    except (ValueError, OverflowError, OSError):
        raise InputError(f"`{name}` must be a datetime or an ISO 8601 time, not {value!r}.") from None


def _overwrites(strategy: object) -> bool:
    if strategy not in ("MERGE", "OVERWRITE"):
        raise InputError(f'`metadata_merge_strategy` must be "MERGE" or "OVERWRITE", not {strategy!r}.')
    return strategy == "OVERWRITE"


def _metadata(nested: object, loose: Mapping[str, object]) -> dict[str, Any]:
    if not isinstance(nested, Mapping):
        raise InputError(f"`metadata` must be a mapping, not {type(nested).__name__}.")
    return dict(storable_json(to_jsonable_python({**nested, **loose}, fallback=str, bytes_mode="base64")))
