"""A real Runner, on the starter GGUF."""

import subprocess
import sys

import pytest
from google.adk import Agent, Runner
from google.adk.agents.run_config import RunConfig, StreamingMode
from google.adk.models.llm_request import LlmRequest
from google.adk.tools.load_memory_tool import load_memory_tool
from google.adk.tools.preload_memory_tool import PreloadMemoryTool

from ebbing.adk import EbbingLlm, EbbingMemoryService, EbbingSessionService, remember_session
from ebbing.errors import ModelError
from tests.adk.builders import ANA, content, text_of, turn
from tests.fakes import FakeModel


@pytest.fixture
def llm(short_replies):
    model = EbbingLlm(model="starter")
    yield model
    model.close()


async def one_life(home, llm, text, **options):
    """Start new services, take one turn in a new session, and stop. Gives the model's request too."""
    requests = []
    agent = Agent(
        name="clerk",
        model=llm,
        tools=[PreloadMemoryTool()],
        before_model_callback=lambda callback_context, llm_request: requests.append(llm_request),
        after_agent_callback=remember_session,
    )
    sessions, memory = EbbingSessionService(home), EbbingMemoryService(home)
    runner = Runner(app_name="shop", agent=agent, session_service=sessions, memory_service=memory)
    events = await turn(runner, (await sessions.create_session(**ANA)).id, text, **options)
    await sessions.close()
    await memory.close()
    return "\n".join(part.text for sent in requests[0].contents for part in sent.parts), events


async def test_a_fact_from_one_session_is_in_the_request_of_another_after_a_restart(home, llm, bank):
    await one_life(home, llm, "My dog is called Miso. What's 2+2?")
    streaming = RunConfig(streaming_mode=StreamingMode.SSE)
    request, (*pieces, reply) = await one_life(home, llm, "What is my dog called?", run_config=streaming)

    assert "My dog is called Miso" in request and "2+2" not in request
    assert "Miso" in text_of(reply)
    assert "".join(map(text_of, pieces)).strip() == text_of(reply)
    (dog,) = bank.memories()
    _, stored_reply = bank.chats.events(bank.chats.all()[0].id)
    assert (stored_reply.text, stored_reply.receipt.recalled) == (text_of(reply), (dog.id,))


def test_the_example_in_the_manual_runs(example, short_replies, tmp_path):
    (tmp_path / "example.py").write_text(example, encoding="utf-8")
    for text in ("My dog is called Miso.", "What is my dog called?"):
        done = subprocess.run(
            [sys.executable, "example.py", text], cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
    assert "Miso" in done.stdout


async def test_thoughts_are_marked_and_a_long_session_loses_its_oldest_turns(llm):
    llm._chat_model = fake = FakeModel("<think>Easy.</think> Four.", context_size=200)
    turns = [content(f"turn {n} ░░░", role=("user", "model")[n % 2]) for n in range(99)]
    request = LlmRequest(contents=turns)
    request.append_instructions(["Be brief."])
    (response,) = [response async for response in llm.generate_content_async(request)]

    assert [(part.text, part.thought) for part in response.content.parts] == [
        ("Easy.", True),
        ("Four.", None),
    ]
    system, oldest, *_, newest = fake.prompts[-1]
    assert (system["content"], oldest["role"], newest["content"]) == ("Be brief.", "user", "turn 98 …")
    assert response.usage_metadata.prompt_token_count == fake.count(fake.prompts[-1]) <= 200 - 24


async def test_tools_that_the_model_would_have_to_call_are_refused(llm, sessions):
    runner = Runner(
        app_name="shop",
        agent=Agent(name="clerk", model=llm, tools=[load_memory_tool]),
        session_service=sessions,
    )
    with pytest.raises(ModelError, match="PreloadMemoryTool"):
        await turn(runner, (await sessions.create_session(**ANA)).id, "Hi")


def test_a_missing_model_is_named_at_once():
    with pytest.raises(ModelError, match="no-such-model"):
        EbbingLlm(model="no-such-model")
