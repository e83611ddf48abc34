"""Turns messages into a prompt with the model's own chat template."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NoReturn

from jinja2 import Template, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

Messages = Sequence[Mapping[str, str]]

CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
TRANSCRIPT = (
    "{% for m in messages %}{{ m.role | capitalize }}: {{ m.content }}\n\n{% endfor %}"
    "{% if add_generation_prompt %}Assistant:{% endif %}"
)
TRANSCRIPT_TURN = "\nUser:"
TRAINING_TAG = re.compile(r"{%-?\s*(end)?generation\s*-?%}")  # known only to the transformers library
PROBE = ({"role": "system", "content": "probe-one"}, {"role": "user", "content": "probe-two"})


class ChatTemplate:
    def __init__(self, source: str, *, bos: str = "", eos: str = "", knows_chatml: bool = False) -> None:
        self._tokens = {"bos_token": bos, "eos_token": eos}
        self.stop_text = ""  # without a template, a model goes on to write the user's next turn
        if not self._adopt(source):
            self._adopt(CHATML if knows_chatml else TRANSCRIPT)
            self.stop_text = "<|im_end|>" if knows_chatml else TRANSCRIPT_TURN
        self._takes_system = self._shows(PROBE)

    def render(self, messages: Messages, *, for_reply: bool = True, may_think: bool = True) -> str:
        options = {"add_generation_prompt": for_reply} | ({} if may_think else {"enable_thinking": False})
        if self._takes_system:
            try:
                return self._template.render(messages=messages, **self._tokens, **options)
            except TemplateError:
                pass  # many templates insist that the user and the assistant take turns
        return self._template.render(messages=_taking_turns(messages), **self._tokens, **options)

    def _adopt(self, source: str) -> bool:
        try:
            self._template = _compile(source)
        except TemplateError:
            return False
        return self._shows(PROBE[1:])

    def _shows(self, messages: Messages) -> bool:
        try:
            text = self._template.render(messages=messages, add_generation_prompt=True, **self._tokens)
        except Exception:  # a template is a program from a stranger, and can fail in any way
            return False
        return all(message["content"] in text for message in messages)


def _taking_turns(messages: Messages) -> Messages:
    """The same words with no system role, beginning with the user and never the same role twice."""
    turns: list[dict[str, str]] = []
    for message in messages:
        role = "assistant" if message["role"] == "assistant" else "user"
        if turns and turns[-1]["role"] == role:
            turns[-1]["content"] += "\n\n" + message["content"]
        else:
            turns.append({"role": role, "content": message["content"]})
    return turns if turns and turns[0]["role"] == "user" else [{"role": "user", "content": ""}, *turns]


def _compile(source: str) -> Template:
    def refuse(reason: str) -> NoReturn:
        raise TemplateError(reason)

    environment = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    )
    environment.filters["tojson"] = lambda value, indent=None, **_: json.dumps(
        value, ensure_ascii=False, indent=indent
    )
    started = datetime.now().astimezone()  # one time for all turns, or the prompt's start would change
    functions = {"raise_exception": refuse, "strftime_now": started.strftime}
    return environment.from_string(TRAINING_TAG.sub("", source), globals=functions)
