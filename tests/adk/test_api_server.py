"""ADK's own server, on this machine only, finding ebbing through the services.yaml that `init` writes."""

import os
import re
import subprocess
import sys
import time

import httpx
import pytest

from ebbing import MemoryBank

USER = "/apps/companion/users/ana"
# ADK's command, with its consent file in the test's folder so that the developer's own choice can't apply.
ADK = """
import pathlib, sys
from google.adk.utils import _telemetry_config as consent
consent.get_user_config_path = lambda: pathlib.Path("adk-config.json")
consent.write_telemetry_consent(False)
from google.adk.cli import main
main()
"""


@pytest.fixture
def server(example, short_replies, ebbing, tmp_path):
    agent = tmp_path / "agents" / "companion"
    agent.mkdir(parents=True)
    # Without the callback, so that only the server's own route can add to memory.
    (agent / "agent.py").write_text(f"{example}\nroot_agent.after_agent_callback = None\n", encoding="utf-8")
    assert ebbing("adk", "init", agent.parent).code == 0
    uri = f"ebbing://{tmp_path / 'served'}"
    command = [sys.executable, "-c", ADK, "api_server", "agents", "--host", "127.0.0.1", "--port", "0"]
    command += ["--no-reload", "--memory_service_uri", uri, "--session_service_uri", uri]
    local = {
        name: value for name, value in os.environ.items() if not name.startswith(("GOOGLE_", "OTEL_", "ADK_"))
    }
    log = tmp_path / "server.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, cwd=tmp_path, env=local, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        with httpx.Client(base_url=address_of(process, log), timeout=300, trust_env=False) as client:
            yield client
    finally:
        process.terminate()
        try:
            process.wait(30)
        finally:
            process.kill()


def address_of(process, log):
    deadline = time.monotonic() + 300
    while process.poll() is None and time.monotonic() < deadline:
        if running := re.search(r"running on (http://127\.0\.0\.1:\d+) ", log.read_text(errors="replace")):
            return running[1]
        time.sleep(0.1)
    pytest.fail(f"The server did not start:\n{log.read_text(errors='replace')}")


def turn(server, session_id, text):
    server.post(f"{USER}/sessions", json={"session_id": session_id}).raise_for_status()
    message = {"role": "user", "parts": [{"text": text}]}
    request = {"app_name": "companion", "user_id": "ana", "session_id": session_id, "new_message": message}
    return server.post("/run", json=request).raise_for_status().json()[-1]["content"]["parts"][-1]["text"]


def test_the_server_makes_a_session_runs_a_turn_adds_it_to_memory_and_recalls_it(server, tmp_path):
    with MemoryBank.open(tmp_path / "served", app="companion", user="ana") as bank:
        assert turn(server, "first", "My dog is called Miso.")
        assert bank.memories() == []
        server.patch(f"{USER}/memory", json={"session_id": "first"}).raise_for_status()
        (dog,) = bank.memories()

        assert "Miso" in turn(server, "second", "What is my dog called?")
        assert bank.chats.events("second")[-1].receipt.recalled == (dog.id,)
    assert [session["id"] for session in server.get(f"{USER}/sessions").json()] == ["first", "second"]
    assert server.post(f"{USER}/sessions", json={"session_id": "first"}).status_code == 409
    assert server.get(f"{USER}/sessions/third").status_code == 404
