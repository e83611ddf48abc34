"""Thoughts, checkpoints and sampling, with llama.cpp in this process and models made for each trait."""

import itertools
import threading
from types import SimpleNamespace

import llama_cpp
import pytest

from ebbing.runtime.worker.engine import DRAFT_BATCH, Engine
from ebbing.runtime.worker.template import CHATML, ChatTemplate
from tests.runtime.tiny_models import END, TOKENS, tokenise, write_hybrid, write_recurrent, write_scripted

HI = [{"role": "user", "content": "hi"}]
ANALYSIS, FINAL = "<|channel|>analysis<|message|>", "<|channel|>final<|message|>"
NEXT_MESSAGE = "<|end|><|start|>assistant"
FAMILIES = [
    ("<think>", "</think>"),
    ("[THINK]", "[/THINK]"),
    ("<|channel>thought\n", "<channel|>"),
    (ANALYSIS, NEXT_MESSAGE + FINAL),
]
# Like Qwen3.5's: it needs a user's message, and its cue is not what a past reply begins with.
SWITCHED = (
    "{% if 'user' not in messages | map(attribute='role') %}{{ raise_exception('no query') }}{% endif %}"
    + CHATML
    + "{% if add_generation_prompt %}<think>\n"
    + "{% if not enable_thinking %}\n\n</think>\n\n{% endif %}{% endif %}"
)


def load(path, *, context_size=512, thinking=False, thinking_tokens=100):
    return Engine(str(path), context_size, 1, 0, thinking, thinking_tokens)


def run(engine, op, *arguments, cancelled=None):
    answers = []
    getattr(engine, op)(lambda **answer: answers.append(answer), cancelled or threading.Event(), *arguments)
    thought, text = ("".join(answer.get(kind, "") for answer in answers) for kind in ("thought", "text"))
    evaluated = sum(answer.get("evaluated", 0) for answer in answers)
    return SimpleNamespace(text=text, parts=(thought, text), evaluated=evaluated)


def ask(engine, messages=HI, tokens=20, sampling=None):
    return run(engine, "stream", messages, tokens, {"temp": 0} if sampling is None else sampling)


@pytest.fixture
def scripted(tmp_path):
    numbers = itertools.count()

    def make(script, template=CHATML, sampling=None, **options):
        prompt = ChatTemplate(template).render(HI, thinking=options.get("thinking", False))
        path = write_scripted(tmp_path / f"{next(numbers)}.gguf", template, prompt, script, **sampling or {})
        return load(path, **options)

    return make


@pytest.mark.parametrize(("opening", "closing"), FAMILIES)
def test_a_thought_is_kept_out_of_the_reply_and_its_budget(scripted, opening, closing):
    engine = scripted(f"{opening}Two and two, é.{closing}Four. Or five.")
    assert ask(engine, tokens=5).parts == ("Two and two, é.", "Four.")


@pytest.mark.parametrize(("opening", "closing"), FAMILIES)
def test_a_thought_over_its_budget_is_closed_and_a_reply_follows(scripted, opening, closing):
    skipped = "x" * len(tokenise(closing))  # where the closing is put in
    engine = scripted(f"{opening.strip()}abcd{skipped}Four.", thinking_tokens=4)
    assert ask(engine).parts == ("abcd", "Four.")
    assert f"abcd{closing}Four" in "".join(TOKENS[token] for token in engine._chat._tokens)


@pytest.mark.parametrize(
    ("script", "parts"),
    [
        (f"<think>hm{END}Four.", ("hm", "Four.")),
        ("\n<think>\nhm, 1 < 2</think>\n\n Four.", ("hm, 1 < 2", "Four.")),
        (f"{FINAL}Four.{NEXT_MESSAGE}", ("", "Four.")),
        (f"{ANALYSIS}a </think> b{NEXT_MESSAGE}{FINAL}Four.", ("a </think> b", "Four.")),
        ("[TODO] <think> is a tag", ("", "[TODO] <think> is a tag")),
        ("<|im_start|>Four.", ("", "Four.")),
    ],
)
def test_odd_beginnings_and_endings_leak_nothing_and_lose_nothing(scripted, script, parts):
    assert ask(scripted(script)).parts == parts


def test_the_thinking_setting_reaches_the_template(scripted):
    assert ask(scripted("hm</think>Four.", SWITCHED, thinking=True)).parts == ("hm", "Four.")
    assert ask(scripted("Four.", SWITCHED)).text == "Four."


def test_a_full_context_still_leaves_room_for_the_thought(scripted):
    thought = "abcdefghijklmnopqrstuvwxy"
    engine = scripted(f"{thought}</think>Four.", SWITCHED, thinking=True, context_size=28)
    assert ask(engine).parts == (thought, "Four.")
    assert scripted("", SWITCHED, context_size=28)._chat.size == 28


def test_background_work_spends_nothing_on_a_thought(scripted):
    assert run(scripted("xFour.", CHATML + "<think>"), "complete", HI, 5).parts == ("", "Four.")


def test_a_templates_own_tags_in_a_message_stay_text(scripted):
    refuses = f"{{% if '{FINAL}' in messages[0].content %}}{{{{ raise_exception('tags') }}}}{{% endif %}}"
    tokens = scripted("", refuses + CHATML)._vocabulary.prompt([{"role": "user", "content": FINAL}])
    assert FINAL in "".join(TOKENS[token] for token in tokens) and TOKENS.index("<|channel|>") not in tokens


@pytest.fixture(params=[write_recurrent, write_hybrid])
def stateful(request, tmp_path):
    return request.param(tmp_path / "stateful.gguf", SWITCHED)


def chat(*texts):
    roles = itertools.chain(["system"], itertools.cycle(["user", "assistant"]))
    return [{"role": role, "content": text} for role, text in zip(roles, ["s" * 150, *texts], strict=False)]


def logits(engine):
    return llama_cpp.llama_get_logits_ith(engine._chat._context, -1)[:128]


def test_a_recurrent_model_reads_only_what_is_new_and_answers_as_if_it_had_read_all(stateful):
    engine, states = load(stateful), []
    run(engine, "warm", chat())
    turns = [chat("one"), chat("one", "a", "two"), chat("one", "a", "two"), chat("one", "a", "edited")]
    for messages in [*turns, chat("one", "a", "edited", "b", "three")]:
        fresh = load(stateful)
        assert ask(engine, messages, 3).evaluated < 70 < 150 < ask(fresh, messages, 3).evaluated
        assert logits(engine) == pytest.approx(logits(fresh), abs=0.01)
        states.append(logits(engine))
    assert states[0] != pytest.approx(states[-1], abs=0.01)  # so a wrong state would show


def test_an_interrupted_prompt_does_not_spoil_a_recurrent_state(stateful):
    engine, following = load(stateful), chat("one", "a", "two")
    ask(engine, chat("one"))
    looks = itertools.count()
    run(engine, "stream", following, 5, {}, cancelled=SimpleNamespace(is_set=lambda: next(looks) > 12))
    fresh = load(stateful)
    assert 20 < ask(engine, following, 3).evaluated < 70 < ask(fresh, following, 3).evaluated
    assert logits(engine) == pytest.approx(logits(fresh), abs=0.01)


def test_drafts_do_not_spoil_a_recurrent_state_or_crowd_out_its_checkpoints(stateful):
    engine, said = load(stateful), []
    for text in ("one", "two", "three"):
        for draft in ("x", "xy z", text[:2], text[:1], text):
            run(engine, "warm", chat(*said, draft))
        fresh = load(stateful)
        assert ask(engine, chat(*said, text), 3).evaluated == engine._cue_length
        ask(fresh, chat(*said, text), 3)
        assert logits(engine) == pytest.approx(logits(fresh), abs=0.01)
        said += [text, "a"]
    run(engine, "warm", chat(*said, "four"))
    edited, fresh = chat("one", "a", "edited"), load(stateful)
    assert ask(engine, edited, 3).evaluated < 30 < ask(fresh, edited, 3).evaluated
    assert logits(engine) == pytest.approx(logits(fresh), abs=0.01)


def test_an_interrupted_draft_keeps_every_step_that_was_begun(scripted, monkeypatch):
    engine, messages, cancelled = scripted(""), chat("d" * 100), threading.Event()
    run(engine, "warm", chat())
    unread, decode = (
        len(engine._vocabulary.prompt(messages)) - len(engine._chat._tokens),
        engine._chat._decode,
    )
    with monkeypatch.context() as patch:
        patch.setattr(engine._chat, "_decode", lambda tokens: cancelled.set() or decode(tokens))
        run(engine, "warm", messages, cancelled=cancelled)
    run(engine, "warm", chat())  # the input is emptied as the message is sent
    assert ask(engine, messages).evaluated == unread - DRAFT_BATCH


@pytest.mark.parametrize(("is_cut", "evaluated"), [(False, 0), (True, 1)])
def test_a_prompt_that_was_read_ahead_is_not_read_again_unless_its_logits_are_gone(
    scripted, is_cut, evaluated
):
    engine, never = scripted("Four."), threading.Event()
    prompt = engine._vocabulary.prompt(HI)
    engine._chat.read_ahead(prompt + tokenise("Fo") * is_cut, never, step=DRAFT_BATCH, lasts=False)
    engine._chat._keep(len(prompt))
    assert (reply := ask(engine)).text == "Four." and reply.evaluated == evaluated


def test_a_wipe_takes_the_checkpoints_too(stateful):
    engine = load(stateful)
    first = ask(engine, chat("one"))
    (state,) = engine._chat._checkpoints.values()
    run(engine, "wipe")
    assert not any(state) and ask(engine, chat("one")).evaluated == first.evaluated


@pytest.mark.parametrize(
    ("own", "asked", "is_steady"),
    [
        ({"temp": 50.0, "min_p": 0.0, "top_p": 1.0}, {"temp": 0.1}, True),
        ({"temp": 50.0, "min_p": 0.0, "top_p": 1.0}, {}, False),
        ({"temp": 50.0, "min_p": 0.0, "top_p": 1.0, "top_k": 1}, {}, True),
        ({"temp": "hot", "top_k": -3, "top_p": float("nan")}, {}, True),
    ],
)
def test_sampling_follows_the_gguf_unless_told_otherwise(scripted, own, asked, is_steady):
    assert (ask(scripted("Steady words.", sampling=own), sampling=asked).text == "Steady words.") == is_steady


def test_the_ggufs_repeat_penalty_is_used(scripted):
    engine = scripted("a" * 15, sampling={"penalty_repeat": 1000.0})
    assert ask(engine, sampling={}).text != ask(engine).text == "a" * 15
