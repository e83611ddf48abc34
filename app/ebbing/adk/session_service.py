"""ADK's sessions, kept as the chats that the app lists."""

from datetime import UTC, datetime
from typing import Any

from google.adk.errors import StaleSessionError
from google.adk.errors.already_exists_error import AlreadyExistsError
from google.adk.errors.session_not_found_error import SessionNotFoundError
from google.adk.events import Event
from google.adk.platform.time import get_time
from google.adk.platform.uuid import new_uuid
from google.adk.sessions import BaseSessionService, Session
from google.adk.sessions.base_session_service import GetSessionConfig, ListSessionsResponse

from ebbing.adk.banks import Banks, app_scope, chosen_home, user_scope
from ebbing.adk.events import packed, unpacked
from ebbing.adk.ledger import Ledger, read_ledger, record
from ebbing.adk.state import USER, read_state, update_state
from ebbing.bank import MemoryBank, arguments
from ebbing.memory.records import Chat, Scope
from ebbing.settings import Home, load_settings


class EbbingSessionService(BaseSessionService):
    """Keeps sessions in `home`, by default the app's own folder.

    `uri` and `agents_dir` are what ADK passes for `--session_service_uri`.
    """

    def __init__(
        self,
        home: Home = None,
        *,
        passphrase: str | None = None,
        uri: str | None = None,
        agents_dir: str | None = None,
    ) -> None:
        folder = chosen_home(home, uri)
        self._banks = Banks(folder, load_settings(folder), passphrase)

    async def create_session(
        self,
        *,
        app_name: str,
        user_id: str,
        state: dict[str, Any] | None = None,
        session_id: str | None = None,
    ) -> Session:
        session_id = _chat_id(session_id or "") or new_uuid()
        return await self._banks.run(user_scope(app_name, user_id), _create, session_id, dict(state or {}))

    async def get_session(
        self, *, app_name: str, user_id: str, session_id: str, config: GetSessionConfig | None = None
    ) -> Session | None:
        scope = user_scope(app_name, user_id)
        return await self._banks.run(scope, _get, _chat_id(session_id), config or GetSessionConfig())

    async def list_sessions(self, *, app_name: str, user_id: str | None = None) -> ListSessionsResponse:
        scope = app_scope(app_name) if user_id is None else user_scope(app_name, user_id)
        return ListSessionsResponse(sessions=await self._banks.run(scope, _list))

    async def delete_session(self, *, app_name: str, user_id: str, session_id: str) -> None:
        """Erase the session from every file. What was learned from it stays."""
        await self._banks.run(user_scope(app_name, user_id), _delete, _chat_id(session_id))

    async def get_user_state(self, *, app_name: str, user_id: str) -> dict[str, Any]:
        return await self._banks.run(
            user_scope(app_name, user_id), lambda bank: dict(bank.states.get(USER, {}))
        )

    async def append_event(self, session: Session, event: Event) -> Event:
        return (await self.append_events(session, [event]))[0]

    async def append_events(self, session: Session, events: list[Event]) -> list[Event]:
        """All of them are stored, or none."""
        if whole := [event for event in events if not event.partial]:
            scope = user_scope(session.app_name, session.user_id)
            await self._banks.run(scope, _append, session.id, session.last_update_time, whole)
            session.last_update_time = whole[-1].timestamp
        append_in_memory = super().append_event
        return [await append_in_memory(session, event) for event in events]

    async def close(self) -> None:
        """Close the store's files. A later call opens them again."""
        await self._banks.close()


def _chat_id(session_id: str) -> str:
    return arguments.storable(session_id, "session_id").strip()


def _create(bank: MemoryBank, session_id: str, state: dict[str, Any]) -> Session:
    now = get_time()
    with bank.transaction():
        ledger = read_ledger(bank, session_id)
        if ledger.is_session and bank.chats.find(session_id):
            raise AlreadyExistsError(f"There is a session with the id {session_id!r} already.")
        ledger.is_session = True
        at = datetime.fromtimestamp(now, UTC)
        bank.chats.add(Chat(session_id, at, at))
        update_state(bank, session_id, state)
        record(bank, session_id, ledger, [], now)
        return _session(bank, bank.scope, bank.chats.get(session_id), ledger)


def _get(bank: MemoryBank, session_id: str, config: GetSessionConfig) -> Session | None:
    with bank.locked():
        chat, ledger = bank.chats.find(session_id), read_ledger(bank, session_id)
        if not (chat and ledger.is_session):
            return None
        session = _session(bank, bank.scope, chat, ledger)
        stored = bank.chats.events(session_id) if config.num_recent_events != 0 else []
    copies = set(ledger.copies)
    events = [unpacked(event) for event in stored if event.key not in copies]
    events.sort(key=lambda event: event.timestamp)
    if config.after_timestamp is not None:
        events = [event for event in events if event.timestamp >= config.after_timestamp]
    session.events = events[-config.num_recent_events :] if config.num_recent_events else events
    return session


def _list(bank: MemoryBank) -> list[Session]:
    sessions = []
    with bank.locked():
        everyone = (scope for scope in bank.scopes() if scope.app == bank.scope.app)
        for scope in [bank.scope] if bank.scope.user else everyone:
            for chat in bank.chats.of_scope(scope):
                if (ledger := read_ledger(bank, chat.id, scope)).is_session:
                    sessions.append(_session(bank, scope, chat, ledger))
    return sorted(sessions, key=lambda session: (session.last_update_time, session.user_id, session.id))


def _delete(bank: MemoryBank, session_id: str) -> None:
    with bank.locked():
        if bank.chats.find(session_id):
            bank.erasure.delete_chat(session_id)


def _append(bank: MemoryBank, session_id: str, last_update_time: float, events: list[Event]) -> None:
    new = [packed(session_id, event) for event in events]
    with bank.transaction():
        chat, ledger = bank.chats.find(session_id), read_ledger(bank, session_id)
        if not (chat and ledger.is_session):
            raise SessionNotFoundError(f"No session has the id {session_id!r}.")
        if ledger.update_time(chat) > last_update_time:
            raise StaleSessionError(
                f"The session {session_id!r} has changed since it was read. Get it again."
            )
        # Behind a write buffer, an event can reach the memory service first.
        copied = {event.key for event in new}.intersection(ledger.copies)
        bank.chats.delete_events(copied)
        ledger.copies = [key for key in ledger.copies if key not in copied]
        if len(record(bank, session_id, ledger, new, events[-1].timestamp)) < len(new):
            raise AlreadyExistsError(f"The session {session_id!r} has an event with that id already.")
        for event in events:
            if event.actions.state_delta:
                update_state(bank, session_id, event.actions.state_delta)


def _session(bank: MemoryBank, scope: Scope, chat: Chat, ledger: Ledger) -> Session:
    return Session(
        id=chat.id,
        app_name=scope.app,
        user_id=scope.user,
        state=read_state(bank, scope, chat.id),
        last_update_time=ledger.update_time(chat),
    )
