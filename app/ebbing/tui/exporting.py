"""Saves a chat as a Markdown file, asking where, and before overwriting."""

from textual.dom import DOMNode

from ebbing.admin.home import refuse_inside_store
from ebbing.bank import MemoryBank
from ebbing.errors import InputError
from ebbing.exchange.exporting import save
from ebbing.exchange.markdown import chat_markdown
from ebbing.memory.clock import local_day
from ebbing.memory.records import Chat
from ebbing.runtime.locations import as_path
from ebbing.tui.dialogs import AskLine, Confirm
from ebbing.tui.work import off_thread, tell


async def export_chat(node: DOMNode, bank: MemoryBank, chat: Chat, where: str = "") -> None:
    suggested = f"chat-{local_day(chat.created_at)}-{chat.id[:6]}.md"
    chosen: str | None = where or await node.app.push_screen_wait(AskLine("Save this chat as", suggested))
    if not chosen:
        return
    path = as_path(chosen)
    try:
        path = path / suggested if path.is_dir() else path
        refuse_inside_store(bank.home, path)
        if path.exists() and not await node.app.push_screen_wait(Confirm(f"{path} exists.", "Replace it")):
            return
        await off_thread(
            lambda: save(bank, lambda _: [chat_markdown(chat, bank.chats.events(chat.id))], path)
        )
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror}.") from None
    tell(node, f"Saved {path}. A later forget can't reach this copy, which is plain text.")
