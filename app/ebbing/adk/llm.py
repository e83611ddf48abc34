"""A local GGUF as an ADK model, for an agent that needs no network."""

import asyncio
import threading
from collections.abc import AsyncGenerator

from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai import types
from pydantic import PrivateAttr

from ebbing.adk.events import spoken_parts
from ebbing.chat.prompt import Prompt
from ebbing.errors import ModelError
from ebbing.memory.blanks import without_blanks
from ebbing.runtime.catalogue import find_model
from ebbing.runtime.chat_model import ChatMessage, ChatModel, Thought
from ebbing.settings import Home, load_settings


class EbbingLlm(BaseLlm):
    """`model` is a catalogue name or a GGUF's path, by default the app's. It reads and writes text only."""

    model: str = ""
    home: Home = None  # whose settings give the context size, temperature and reply length

    _chat_model: ChatModel = PrivateAttr()
    _reply_tokens: int = PrivateAttr()

    def model_post_init(self, _: object) -> None:
        settings = load_settings(self.home)
        self._chat_model = ChatModel(find_model(self.model or settings.model), settings)
        self._reply_tokens = settings.reply_tokens
        self.model = self.model or self._chat_model.name

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse]:
        if llm_request.config.tools:
            raise ModelError("EbbingLlm can't call tools. For memory, give the agent PreloadMemoryTool().")
        stop, thoughts, words = threading.Event(), "", ""
        messages, prompt_tokens = await asyncio.to_thread(self._fitting, _messages(llm_request))
        pieces = self._chat_model.stream(messages, stop=stop)
        try:
            while piece := await asyncio.to_thread(next, pieces, None):
                if isinstance(piece, Thought):
                    thoughts, part = thoughts + piece.text, types.Part(text=piece.text, thought=True)
                else:
                    words, part = words + piece, types.Part(text=piece)
                if stream:
                    yield LlmResponse(content=types.Content(role="model", parts=[part]), partial=True)
        finally:
            stop.set()
        parts = [types.Part(text=thoughts, thought=True)] if thoughts else []
        yield LlmResponse(
            content=types.Content(role="model", parts=[*parts, types.Part(text=words.strip())]),
            usage_metadata=types.GenerateContentResponseUsageMetadata(prompt_token_count=prompt_tokens),
        )

    def close(self) -> None:
        """End the model's process, for good. It ends with the program anyway."""
        self._chat_model.close()

    def _fitting(self, messages: list[ChatMessage]) -> tuple[list[ChatMessage], int]:
        """The prompt and its tokens, without the oldest turns if the reply would have no room."""
        model = self._chat_model
        model.load()
        room = model.context_size - min(self._reply_tokens, model.context_size // 2)
        system = [message for message in messages if message["role"] == "system"]
        turns = messages[len(system) :]
        while (tokens := model.count([*system, *turns])) > room and len(turns) > 2:
            turns = turns[2 * max(len(turns) // 8, 1) :]
        return [*system, *turns], tokens


def _messages(request: LlmRequest) -> list[ChatMessage]:
    instruction = request.config.system_instruction
    if isinstance(instruction, types.Content):
        instruction = "\n".join(spoken_parts(instruction))
    prompt = Prompt([{"role": "system", "content": str(instruction)}] if instruction else [])
    for content in request.contents:
        if text := without_blanks("\n".join(spoken_parts(content)), "…"):
            prompt.say("assistant" if content.role == "model" else "user", text)
    return prompt.messages
