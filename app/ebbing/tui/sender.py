"""Sends the outbox's messages, a turn at a time, and draws each turn as it goes."""

import asyncio
import queue
import threading
import time

from ebbing.bank.erasure_plan import Wish
from ebbing.chat.steps import Accepted, ForgetOffer, Saved, Step
from ebbing.errors import EbbingError, NotFoundError
from ebbing.runtime.cores import has_spare_core
from ebbing.tui.idle_jobs import IdleJobs
from ebbing.tui.memories.forget import ForgetScreen
from ebbing.tui.presenter import Presenter
from ebbing.tui.widgets.outbox import Unsent
from ebbing.tui.widgets.turn import TurnView
from ebbing.tui.work import attempt, off_thread, show_error, tell

SHORTEST_FRAME, LONGEST_FRAME = 0.06, 0.5  # seconds
SHARE_OF_SPARE_CORE, SHARE_OF_MODELS_CORE = 0.3, 0.04  # the most CPU that drawing may take
POLL_SECONDS = 0.02  # between checks for the first words


class Sender:
    def __init__(self, presenter: Presenter, idle_jobs: IdleJobs) -> None:
        self._presenter = presenter
        self._screen = presenter.screen
        self._idle_jobs = idle_jobs
        self.at_rest = threading.Event()  # no thread is inside a turn
        self.at_rest.set()

    async def run(self) -> None:
        presenter, outbox = self._presenter, self._screen.outbox
        while await outbox.filled.wait():
            self._idle_jobs.stop()
            async with presenter.exclusively():
                is_ready = presenter.is_prepared
                if outbox.waiting and presenter.backend.lack:
                    self._screen.action_stop()
                    self._screen.action_command("model")
                elif outbox.waiting and is_ready:
                    with self._screen.stoppable() as stop:
                        await self._send(outbox.take(), stop)
            if not is_ready:
                await asyncio.sleep(POLL_SECONDS)

    async def _send(self, unsent: Unsent, stop: threading.Event) -> None:
        view = TurnView(unsent.text)
        has_failed = False
        try:
            if unsent.replaces:
                conversation = self._presenter.backend.conversation
                await off_thread(lambda: conversation.take_back(unsent.replaces, instead=unsent.text))
                unsent = Unsent(unsent.text)
                await self._presenter.redraw()
            await self._answer(unsent, view, stop)
        except EbbingError as error:
            show_error(self._screen, error)
            has_failed = True
            if isinstance(error, NotFoundError):  # the message to replace has gone
                unsent = Unsent(unsent.text)
        try:
            await self._presenter.redraw(finishing=lambda: view.finish(stopped=stop.is_set()))
            await self._presenter.follow_store()
        except EbbingError as error:
            show_error(self._screen, error)
        if has_failed:
            is_stored = view.turn and view in self._screen.transcript.turns
            waiting = self._screen.outbox.take_all()
            self._screen.composer.give_back(waiting if is_stored else [unsent, *waiting])
        self._idle_jobs.renew()

    async def _answer(self, unsent: Unsent, view: TurnView, stop: threading.Event) -> None:
        conversation = self._presenter.backend.conversation
        await self._presenter.begin_turn(view)
        steps: queue.SimpleQueue[Step] = queue.SimpleQueue()

        def take_turn() -> None:
            self.at_rest.clear()
            try:
                for step in conversation.send(unsent.text, stop=stop):
                    steps.put(step)
            finally:
                self.at_rest.set()

        turn = asyncio.ensure_future(off_thread(take_turn))
        try:
            await self._draw(turn, steps, view, unsent.text)
            await turn
        finally:
            turn.cancel()

    async def _draw(
        self, turn: asyncio.Future[None], steps: queue.SimpleQueue[Step], view: TurnView, text: str
    ) -> None:
        """Draw the steps as they come. A slow frame lengthens the pause, to leave the cores to the model."""
        is_spare = has_spare_core(self._presenter.bank.settings.threads)
        share = SHARE_OF_SPARE_CORE if is_spare else SHARE_OF_MODELS_CORE
        pause, spent = POLL_SECONDS, time.process_time()
        while not (turn.done() and steps.empty()):
            await asyncio.wait([turn], timeout=pause)
            cost, spent = time.process_time() - spent, time.process_time()
            news = [steps.get() for _ in range(steps.qsize())]
            await view.advance(news)
            for step in news:
                self._react(step, text)
            is_streaming = news and view.has_words
            pause = min(max(cost / share, SHORTEST_FRAME), LONGEST_FRAME) if is_streaming else POLL_SECONDS

    def _react(self, step: Step, text: str) -> None:
        match step:
            case Accepted(event):
                self._screen.composer.add_prompt(event.text)
            case Saved(changes) if changes:
                attempt(self._screen, self._presenter.follow_store)
            case ForgetOffer(wish=None):
                tell(self._screen, "No memory matches that, so nothing was forgotten.")
            case ForgetOffer(wish=Wish() as wish):
                attempt(self._screen, lambda: self._offer_to_forget(wish, text))

    async def _offer_to_forget(self, wish: Wish, text: str) -> None:
        dialog = ForgetScreen(self._presenter.bank, wish)
        if not await self._screen.app.push_screen_wait(dialog):
            self._screen.composer.give_back([text])
