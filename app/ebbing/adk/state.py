"""A session's state, of which the `app:` and `user:` keys are shared with other sessions."""

from typing import Any

from google.adk.events import EventActions
from google.adk.sessions import State

from ebbing.adk.banks import app_scope
from ebbing.adk.events import storable_json
from ebbing.memory.records import Scope
from ebbing.store.states import States, chat_state_names
from ebbing.store.store import Store

APP, USER = "app", "user"


def read_state(store: Store, scope: Scope, session_id: str) -> dict[str, Any]:
    return {
        prefix + key: value
        for prefix, (states, name) in _holders(store, scope, session_id).items()
        for key, value in states.get(name, {}).items()
    }


def read_user_state(store: Store, scope: Scope) -> dict[str, Any]:
    return dict(States(store, scope).get(USER, {}))


def update_state(store: Store, scope: Scope, session_id: str, delta: dict[str, Any]) -> None:
    lasting = {key: value for key, value in delta.items() if not key.startswith(State.TEMP_PREFIX)}
    # Through ADK's serializer, so that dates, bytes and models are stored as its own services store them.
    left = storable_json(EventActions(state_delta=lasting).model_dump(mode="json")["state_delta"])
    for prefix, (states, name) in _holders(store, scope, session_id).items():
        if own := {key.removeprefix(prefix): left.pop(key) for key in list(left) if key.startswith(prefix)}:
            states.set(name, states.get(name, {}) | own)


def _holders(store: Store, scope: Scope, session_id: str) -> dict[str, tuple[States, str]]:
    """Where the keys of each prefix are kept. The empty prefix comes last, and takes the rest."""
    return {
        State.APP_PREFIX: (States(store, app_scope(scope.app)), APP),
        State.USER_PREFIX: (States(store, scope), USER),
        "": (States(store, scope), chat_state_names(session_id)[0]),
    }
