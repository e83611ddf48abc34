import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from types import SimpleNamespace

import psutil
import pytest

from ebbing.errors import ModelError
from ebbing.runtime import chat_model, conversion
from ebbing.runtime.catalogue import find_model
from ebbing.runtime.chat_model import ChatModel, Thought
from ebbing.runtime.worker.template import CHATML
from ebbing.settings import Settings
from tests.runtime.local_hub import QWEN, tiny_llama, write_gguf

SETTINGS = Settings(temperature=0, reply_tokens=12)
SYSTEM = {"role": "system", "content": "You are a helpful assistant, and you answer in one short sentence."}


def user(text):
    return {"role": "user", "content": text}


FRANCE = [SYSTEM, user("What is the capital of France?")]
LONG = [user(" ".join(map(str, range(900))))]  # half a minute of evaluation, were it not interrupted


@pytest.fixture(scope="module")
def loaded():
    with closing(ChatModel(find_model("starter"), SETTINGS)) as model:
        yield model


@pytest.fixture
def model(loaded):
    loaded.load()
    loaded.wipe()
    return loaded


@pytest.fixture
def tiny(tmp_path):
    """Makes a model of random weights that reads a byte a token."""

    def make(template=CHATML, **settings):
        for name, content in tiny_llama(template).items():
            (tmp_path / name).write_bytes(content)
        conversion.write_gguf(tmp_path, tmp_path / "tiny.gguf", "tiny", lambda *_: None)
        model = ChatModel(tmp_path / "tiny.gguf", Settings(threads=1, temperature=0, **settings))
        return models.enter_context(closing(model))

    with ExitStack() as models:
        yield make


@pytest.fixture
def pool():
    with ThreadPoolExecutor() as pool:
        yield pool


def process_of(model):
    return psutil.Process(model._worker._process.pid)


def once_busy(model, pool, call, *arguments, **options):
    """Start a call, and return when the worker is computing."""
    before = process_of(model).cpu_times().user
    future = pool.submit(call, *arguments, **options)
    while process_of(model).cpu_times().user < before + 0.2 and not future.done():
        time.sleep(0.01)
    return future


def test_the_starter_streams_an_answer_and_nothing_reaches_the_terminal(capfd):
    with closing(ChatModel(find_model("starter"), SETTINGS)) as model:
        assert "Paris" in "".join(model.stream(FRANCE))
        assert model.last_evaluated == model.count(FRANCE)
        assert len(list(model.stream([user("Tell me a long story.")]))) == SETTINGS.reply_tokens
    assert model.name == "starter"
    assert capfd.readouterr() == ("", "")


def test_characters_that_span_tokens_arrive_whole(model):
    reply = "".join(model.stream([user("Repeat exactly: 東京都庁")]))
    assert not reply.isascii() and "\ufffd" not in reply


def test_a_growing_chat_evaluates_only_what_is_new_even_after_background_work(model):
    chat = [*FRANCE, {"role": "assistant", "content": "".join(model.stream(FRANCE))}, user("And of Italy?")]
    assert model.complete([user("Name a colour.")], max_tokens=4)
    assert "Rome" in "".join(model.stream(chat))
    assert 0 < model.last_evaluated < model.count(chat) - model.count(FRANCE)


def test_a_warmed_prefix_is_not_evaluated_again_until_wiped(model):
    model.warm([SYSTEM])
    reply = list(model.stream(FRANCE))
    assert model.last_evaluated <= model.count(FRANCE) - len(SYSTEM["content"].split())
    model.wipe()
    assert list(model.stream(FRANCE)) == reply
    assert model.last_evaluated == model.count(FRANCE)


def test_stop_ends_the_evaluation_of_a_long_prompt(model, pool):
    stop = threading.Event()
    reply = once_busy(model, pool, list, model.stream(LONG, stop=stop))
    stop.set()
    assert reply.result() == []
    assert "Paris" in "".join(model.stream(FRANCE))


def test_an_abandoned_reply_does_not_spill_into_the_next(model):
    with closing(model.stream([user("Tell me a long story.")])) as story:
        next(story)
    first = list(model.stream(FRANCE))
    assert first == list(model.stream(FRANCE))


@pytest.mark.parametrize("interrupt", [lambda model: list(model.stream(FRANCE)), ChatModel.wipe])
def test_background_work_gives_way_and_does_not_hold_up_counting(model, pool, interrupt):
    work = once_busy(model, pool, model.complete, LONG, max_tokens=50)
    assert model.count(FRANCE) > 0 and not work.done()
    interrupt(model)
    assert work.result() is None


def test_warming_gives_way_to_a_reply(model, pool):
    warming = once_busy(model, pool, model.warm, LONG)
    assert "Paris" in "".join(model.stream(FRANCE))
    assert warming.done()


def test_closing_ends_background_work_and_the_process_for_good(pool):
    model = ChatModel(find_model("starter"), SETTINGS)
    model.load()
    process, work = process_of(model), once_busy(model, pool, model.complete, LONG, max_tokens=50)
    model.close()
    assert work.result() is None and not process.is_running()
    assert model.complete(FRANCE, max_tokens=1) is None
    with pytest.raises(ModelError, match="closed"):
        model.count(FRANCE)


def test_a_crash_is_an_error_and_the_next_call_recovers(model, pool):
    reply = once_busy(model, pool, list, model.stream(LONG))
    process_of(model).kill()
    with pytest.raises(ModelError, match=r"llama\.cpp.*starter.*crashed"):
        reply.result()
    assert "Paris" in "".join(model.stream(FRANCE))


def test_the_worker_dies_with_a_killed_parent():
    code = (
        "from ebbing.runtime.worker_process import WorkerProcess;"
        "worker = WorkerProcess('', ''); print(worker._process.pid, flush=True); input()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    deadline = time.monotonic() + 60
    with suppress(psutil.NoSuchProcess):
        while worker.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.02)


def test_a_wipe_also_reaches_work_that_waits_for_the_load(tiny, pool, monkeypatch):
    checking, wiped = threading.Event(), threading.Event()
    monkeypatch.setattr(chat_model, "check_gguf", lambda path: checking.set() or wiped.wait())
    model = tiny(reply_tokens=1)
    warming = pool.submit(model.warm, FRANCE)
    checking.wait()
    model.wipe()
    wiped.set()
    warming.result()
    list(model.stream(FRANCE))
    assert model.last_evaluated == model.count(FRANCE)


def test_threads_can_share_a_model(tiny, pool):
    model = tiny(reply_tokens=20)
    prompts = [[user(f"question {number}")] for number in range(6)]
    together = list(pool.map(lambda prompt: "".join(model.stream(prompt)), prompts))
    assert together == ["".join(model.stream(prompt)) for prompt in prompts]


def test_the_context_is_no_larger_than_in_training_and_never_overflows(tiny):
    model = tiny(context_size=4096)
    model.load()
    assert model.context_size == 512
    nearly_full = [user("x" * (509 - model.count([user("")])))]
    assert len("".join(model.stream(nearly_full))) <= 6
    with pytest.raises(ModelError, match=r"prompt is 6\d\d tokens, and the context holds 512"):
        list(model.stream([user("x" * 600)]))


def test_a_thought_opened_by_the_template_arrives_as_a_thought_and_has_its_own_budget(tiny):
    pieces = list(tiny(CHATML + "<think>", reply_tokens=2, thinking_tokens=20).stream([user("hi")]))
    assert isinstance(pieces[0], Thought) and sum(isinstance(piece, str) for piece in pieces) <= 2


def test_a_model_without_a_template_still_answers_and_is_reported(tiny, caplog):
    assert tiny("").count([user("hi")]) == len("1user\nhi2\n1assistant\n")  # each digit is a control token
    assert caplog.messages == ["tiny has no chat template, so ebbing uses ChatML. Replies may be poor."]


@pytest.mark.parametrize(("temperature", "used"), [("auto", 0.7), (0.1, 0.1)])
def test_the_users_temperature_outranks_the_models_card(monkeypatch, tmp_path, temperature, used):
    def ask(op, stop, sampling, **_):
        yield {"text": sampling}

    model = ChatModel(tmp_path / QWEN.file, Settings(temperature=temperature))
    monkeypatch.setattr(model, "_loaded_worker", lambda stop: SimpleNamespace(ask=ask))
    assert list(model.stream(FRANCE)) == [{"temp": used, "top_k": 20, "top_p": 0.8, "min_p": 0}]


def test_a_model_that_llama_cpp_refuses_gives_its_reason(tmp_path):
    with pytest.raises(ModelError, match=r"Can't load odd\..*unheard-of"):
        ChatModel(write_gguf(tmp_path / "odd.gguf"), SETTINGS).load()
