"""What reaches a live host other than by sound: the socket and the button. Their work is done on the main loop."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from pathlib import Path

from audio.devices.card import Lost, Opened
from host.drivers.control import PATIENCE, SocketError, serving
from host.drivers.driver import Driver
from host.drivers.lines import as_input
from host.drivers.panel import Panel
from host.drivers.transcript import Entry, Transcript, _entries
from host.drivers.workers import News, Post
from host.ears import Interrupt
from host.messages import Dialled, Heard
from host.referee.limits import too_long
from host.session import Session

DOUBLE_PRESS = 1.5  # seconds in which a second press is ignored, or "ready" would be followed by "finished"


class Outside:
    def __init__(
        self, session: Session, driver: Driver, transcript: Transcript, post: Post, attend: Callable[[float], None]
    ) -> None:
        self._session, self._driver, self._transcript = session, driver, transcript
        self._post, self.attend = post, attend
        self._panel = Panel()
        self._pressed_at = -math.inf

    @contextmanager
    def opened(self, state: Path) -> Iterator[None]:
        with serving(state, self._transcript, self._told, self._session.settings.volume), closing(self._panel):
            self._panel.connect(self._session.settings, lambda: self._post(self._press))
            self._transcript.followers.append(self._panel.follow)
            yield

    def notice(self, news: News) -> None:
        if isinstance(news, Opened | Lost):
            self._panel.show(deaf=isinstance(news, Lost))
        elif isinstance(news, Interrupt):
            self._panel.attend()

    def _press(self, now: float) -> None:
        listen = self._session.state.listen
        if listen is None or now - self._pressed_at < DOUBLE_PRESS:
            return
        self._pressed_at = now
        if words := listen.row.button:
            self._driver.hear([Heard(words, now)], now)
        else:
            self.attend(now)
            self._driver.hear([Interrupt(), Heard("", now)], now)
            self._panel.attend()

    def _told(self, given: str | Dialled) -> list[Entry]:
        text = given.strip() if isinstance(given, str) else ""
        if problem := too_long(text):
            raise SocketError(f"That cannot be said: {problem}.")
        if text.startswith(":"):
            raise SocketError("A live host keeps its own time, so :wait is only for typed play.")
        if self._session.state.listen is None:
            raise SocketError("The host has yet to find its microphone and speaker. See: tablehost doctor")
        reply: Future[list[Entry]] = Future()

        def say(now: float) -> None:
            if reply.set_running_or_notify_cancel():
                message = as_input(text, self._session.state, now) if isinstance(given, str) else given
                outputs = self._driver.tell(message, now) if text or isinstance(message, Dialled) else []
                reply.set_result(_entries(outputs, now))

        self._post(say)
        try:
            return reply.result(PATIENCE)
        except TimeoutError:
            reply.cancel()
            raise SocketError("The host did not answer.") from None
