"""The open bank, the model and the chat under way. Every method blocks, so the UI calls it in a thread."""

from contextlib import suppress
from pathlib import Path

from ebbing.bank import MemoryBank
from ebbing.bank.arguments import Progress
from ebbing.chat import templating
from ebbing.chat.assistant import Assistant
from ebbing.chat.conversation import Conversation
from ebbing.errors import InputError, ModelError, NotFoundError
from ebbing.memory.blanks import BLANK
from ebbing.memory.records import Chat, Event, Scope
from ebbing.runtime.advice import without_advice
from ebbing.runtime.catalogue import embedder_is_ready, find_model
from ebbing.runtime.chat_model import ChatModel
from ebbing.runtime.preloading import preload
from ebbing.settings import MODEL_SETTINGS, Settings, load_settings, save_settings
from ebbing.tui.launch import Launch

BANK_SETTINGS = ("forgetting", "embedder", "topics", "topics_off")
PROMPTS, CHATS_WITH_PROMPTS = 100, 10
FIRST_START = "Choose a chat model to begin. After the download, ebbing works offline."
NO_EMBEDDER = "Memory needs the embedder, which is not on this machine yet. Choose a model to download it."


class Backend:
    def __init__(self, launch: Launch) -> None:
        self.bank = MemoryBank.open(
            launch.home, user=launch.user, app=launch.app, passphrase=launch.passphrase
        )
        self.lack = ""  # why nothing can be sent until the user has chosen a model
        self.assistant = Assistant(self.bank, self._chosen_model())
        chat_id = launch.chat_id if launch.chat_id and self.bank.chats.find(launch.chat_id) else None
        self.conversation = Conversation(self.assistant, chat_id, incognito=launch.incognito)
        self._awake: Assistant | None = None
        self._start_models()

    def wake(self, progress: Progress) -> None:
        assistant = self.assistant
        self._start_models()
        if self._awake is not assistant:
            assistant.wake(progress)
            self._awake = assistant
        assistant.model.load()

    def events(self) -> list[Event]:
        return self.conversation.transcript.events()

    def chat(self) -> Chat | None:
        """None until its first message is stored."""
        with suppress(NotFoundError):
            return self.bank.chats.get(self.conversation.transcript.chat_id) if self.events() else None
        return None

    def prompts(self) -> list[str]:
        """The user's latest messages, oldest first, ending with this chat's."""
        events = self.events()
        for chat in self.bank.chats.all()[:CHATS_WITH_PROMPTS]:
            if chat.id != self.conversation.transcript.chat_id:
                events = [*self.bank.chats.events(chat.id)[-2 * PROMPTS :], *events]
        texts = (event.text for event in reversed(events) if event.role == "user" and BLANK not in event.text)
        return list(dict.fromkeys(filter(None, texts)))[:PROMPTS][::-1]

    def open_chat(self, chat_id: str | None, *, incognito: bool) -> None:
        was_incognito = self.conversation.incognito
        self.conversation = Conversation(self.assistant, chat_id, incognito=incognito)
        if was_incognito:
            self.assistant.model.wipe()

    def open_profile(self, scope: Scope) -> None:
        self._reopen(scope)
        self.assistant.model.wipe()
        self.conversation = Conversation(self.assistant, incognito=self.conversation.incognito)

    def change_settings(self, changes: dict[str, object]) -> None:
        """Save the changes and apply them. The chat goes on."""
        save_settings(self.bank.home, **changes)
        old, new = self.bank.settings, load_settings(self.bank.home)
        self.bank.settings = new
        if _differ(old, new, BANK_SETTINGS):
            self._reopen(self.bank.scope)
            self._reread_chat()
        if "model" in changes or _differ(old, new, MODEL_SETTINGS):
            self.assistant.model.close()
            self.assistant.model = self._chosen_model()

    def set_system_prompt(self, text: str) -> None:
        """Reword the current persona. The chat goes on."""
        model = self.assistant.model
        size = 0 if self.lack else model.count([{"role": "user", "content": text}])
        if size and size > (most := model.context_size // 2):
            raise InputError(
                f"This prompt is {size:,} tokens long, and may take {most:,}, half the context. "
                "Shorten it, or raise context_size in the settings."
            )
        templating.save(self.bank.home, templating.PERSONA + self.bank.settings.persona, text)
        self._reread_chat()

    def _start_models(self) -> None:
        """Begin loading both models in the background."""
        if not self.lack:
            preload(self.assistant.model.load)
            preload(self.bank.embedder.load)

    def _reread_chat(self) -> None:
        """Go on with the same chat, with its prompt worded afresh."""
        chat, events, incognito = self.chat(), self.events(), self.conversation.incognito
        attachments = self.conversation.attachments
        self.conversation = Conversation(self.assistant, chat.id if chat else None, incognito=incognito)
        self.conversation.attachments = attachments
        for event in events if incognito else ():
            self.conversation.transcript.add(event)

    def _reopen(self, scope: Scope) -> None:
        """Open a new bank. The old one is left to the garbage collector, as a thread may still use it."""
        key = self.bank.passphrase.recovery_key
        self.bank = MemoryBank.open(self.bank.home, user=scope.user, app=scope.app, passphrase=key)
        self.assistant = Assistant(self.bank, self.assistant.model)

    def _chosen_model(self) -> ChatModel:
        settings = self.bank.settings
        try:
            path = find_model(settings.model)
        except ModelError as error:
            self.lack = without_advice(error) if settings.model else FIRST_START
            return ChatModel(Path("no model"), settings)  # never loaded while `lack` is set
        has_embedders = embedder_is_ready(settings.embedder) and embedder_is_ready()
        self.lack = "" if has_embedders else NO_EMBEDDER
        return ChatModel(path, settings)


def _differ(old: Settings, new: Settings, keys: tuple[str, ...]) -> bool:
    return any(getattr(old, key) != getattr(new, key) for key in keys)
