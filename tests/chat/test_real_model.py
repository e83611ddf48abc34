"""Whole turns with the starter GGUF."""

from ebbing.chat.assistant import Assistant
from ebbing.chat.conversation import Conversation
from ebbing.chat.steps import Recalled, Replied


def turn(conversation, text):
    return {type(step): step for step in conversation.send(text)}


def test_a_new_chat_answers_from_memory(bank, starter):
    assistant = Assistant(bank, starter)
    turn(Conversation(assistant), "I'm vegetarian and my dog is called Miso. What's 2+2?")
    assert "Miso" in turn(Conversation(assistant), "what's my dog called?")[Replied].event.text


def test_at_turn_thirty_only_the_new_tokens_are_evaluated(bank, starter):
    chat = bank.chats.create()
    for number in range(29):
        bank.chats.append(chat.id, "user", f"What is {number} plus one?")
        bank.chats.append(chat.id, "assistant", f"It is {number + 1}.")
    conversation = Conversation(Assistant(bank, starter), chat.id)
    conversation.warm()
    bank.remember("my dog is called Miso")
    assert turn(conversation, "what's my dog called?")[Recalled].memories
    assert 0 < starter.last_evaluated < 60
