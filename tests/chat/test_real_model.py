"""Whole turns with the starter GGUF."""

from ebbing.chat.assistant import Assistant
from ebbing.chat.conversation import Conversation
from ebbing.chat.steps import Accepted, Recalled, Replied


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
    conversation.read_ahead()
    bank.remember("my dog is called Miso")
    assert turn(conversation, "what's my dog called?")[Recalled].memories
    assert 0 < starter.last_evaluated < 60


def test_a_draft_read_ahead_leaves_little_to_read_and_gets_the_same_reply(bank, starter):
    bank.remember("my dog is called Miso")
    text, assistant, replies, evaluated = "what's my dog called?", Assistant(bank, starter), [], []
    for drafts in ([], ["what's my cat", "what's my dog called"], ["what's my", text]):
        starter.wipe()
        conversation = Conversation(assistant, incognito=True)
        for draft in drafts:
            conversation.read_ahead(draft)
        replies.append(turn(conversation, text)[Replied].event.text)
        evaluated.append(starter.last_evaluated)
    cold, nearly_whole, whole = evaluated
    assert cold > 80 and nearly_whole <= 8 and whole == 0
    assert len(set(replies)) == 1 and "Miso" in replies[0]


def test_an_erasure_clears_what_was_read_ahead(bank, starter):
    dog, conversation = bank.remember("my dog is called Miso"), Conversation(Assistant(bank, starter))
    conversation.read_ahead("what's my dog called?")
    bank.forget(dog.id)
    message = turn(conversation, "what's my dog called?")[Accepted].event
    assert starter.last_evaluated == starter.count(conversation.prompt_of(message.id)[0])
