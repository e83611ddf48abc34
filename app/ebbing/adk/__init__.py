"""ebbing's memory and chats as services for Google's Agent Development Kit. Needs `ebbing[adk]`."""

from ebbing.adk.llm import EbbingLlm
from ebbing.adk.memory_service import EbbingMemoryService, remember_session
from ebbing.adk.session_service import EbbingSessionService

__all__ = ["EbbingLlm", "EbbingMemoryService", "EbbingSessionService", "remember_session"]
