"""The host on the microphone and speaker, until it is stopped."""

import gc
import logging
import os
import queue
import signal
import sys
import threading
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from audio.devices.card import Card, Lost, Opened, Request
from audio.devices.choice import DeviceError
from audio.recognition.models import ModelError
from audio.samples import RATE
from audio.speaking.voices import ESPEAK, Voice, VoiceError, choose_engines
from grammars.deck import DeckError
from grammars.speaking.lines import line
from host.drivers.bug_report import BugReport
from host.drivers.driver import Driver
from host.drivers.outside import Outside
from host.drivers.speaker import Speaker
from host.drivers.transcript import Transcript
from host.drivers.waiting import WaitingSound
from host.drivers.watchdog import CannotStartError, notify
from host.drivers.workers import EarsThread, News, VoiceThread
from host.ears import Ears
from host.messages import Play, Say, Started, Trouble
from host.session import Session
from host.storage.machine import silent_speakers
from host.storage.settings import Settings, SettingsError

HEARTBEAT = 2.0  # seconds between signs of life to systemd
STUCK_AFTER = 30.0  # seconds in one recognition, after which the signs stop and systemd restarts the host
CANNOT_START = {
    SettingsError: line("cannot_start.settings"),
    DeckError: line("cannot_start.deck"),
    ModelError: line("cannot_start.models"),
}
log = logging.getLogger(__name__)


def play_live(
    state: Path,
    settings_path: Path,
    seed: int | None,
    transcript: Transcript,
    models_dir: Path,
    report_dir: Path | None,
) -> None:
    with ExitStack() as stack:
        report = stack.enter_context(closing(BugReport(report_dir, state, settings_path, seed))) if report_dir else None
        settings = Settings()
        try:
            session = Session(state, settings_path, report.seed if report else seed)
            settings = session.settings
            voice = stack.enter_context(closing(Voice(choose_engines(settings.voice, models_dir))))
            ears = Ears(models_dir, settings)
        except (SettingsError, DeckError, ModelError) as error:
            if not sys.stderr.isatty():  # nobody is there to read the message
                _announce(next(text for kind, text in CANNOT_START.items() if isinstance(error, kind)), settings, state)
            raise CannotStartError(error) from error
        voice.render(
            line("checks.warm_up"), settings.speech_rate
        )  # waits for the voice to load, and shows that it works
        card = stack.enter_context(closing(Card(request_for(settings, state))))
        host = LiveHost(session, transcript, ears, voice, card, report)
        stack.enter_context(host.outside.opened(state))
        host.run()
    host.leave()


def request_for(settings: Settings, state: Path) -> Request:
    return Request(settings.microphone, settings.speaker, settings.seat_channels, silent_speakers(state))


class LiveHost:
    """The main loop. It sleeps until the next timer, the end of a sound, or news from a worker."""

    def __init__(
        self, session: Session, transcript: Transcript, ears: Ears, voice: Voice, card: Card, report: BugReport | None
    ) -> None:
        self._session = session
        self._epoch = time.monotonic()
        self._inbox: queue.SimpleQueue[News] = queue.SimpleQueue()
        self._ears_thread = EarsThread(card, ears, self._epoch, self._inbox.put, report.keep if report else None)
        self._voice_thread = VoiceThread(voice, self._inbox.put)
        self._waiting = WaitingSound(card, lambda: self._now)
        self._speaker = Speaker(voice.cached, self._waiting, session.settings)
        self._driver = Driver(session, self._ears_thread, self._speaker, transcript)
        self._driver.shows_heard = bool(report) or sys.stdout.isatty()  # a log must not collect what people say
        self.outside = Outside(session, self._driver, transcript, self._inbox.put, self._ears_thread.attend)
        self._devices: Opened | Lost | None = None
        self._wanted: tuple[list[str], float] = ([], 0.0)
        self._started = self._stopping = False

    @property
    def _now(self) -> float:
        return time.monotonic() - self._epoch

    def run(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, self._stop)
        gc.freeze()  # or each full collection would walk the lexicon, and hold up the clock
        sys.setswitchinterval(0.002)
        self._ears_thread.start()
        self._voice_thread.start()
        threading.Thread(target=self._watch_for_delay, daemon=True).start()
        notify("READY=1")
        try:
            self._loop()
        finally:
            notify("STOPPING=1")
            self._ears_thread.stopping = self._voice_thread.stopping = True
            self._session.close(self._now)

    def leave(self) -> None:
        """All is saved. A recogniser that is still running would crash Python's own way out."""
        self._ears_thread.join(0.5)
        if self._ears_thread.is_alive():
            os._exit(0)

    def _stop(self, _number: int, _frame: object) -> None:
        self._stopping = True
        self._inbox.put(None)

    def _loop(self) -> None:
        heartbeat = 0.0
        while not self._stopping:
            now = self._now
            with suppress(queue.Empty):
                self._take(self._inbox.get(timeout=max(min(self._driver.next_time(now), heartbeat) - now, 0)))
            self._driver.note_silence(self._ears_thread.microphones.silent_for, self._now)
            self._driver.advance(self._now)
            wanted = (self._driver.worth_rendering(), self._session.settings.speech_rate)
            if wanted != self._wanted:
                self._wanted = wanted
                self._voice_thread.want(*wanted)
            if now >= heartbeat:
                heartbeat = now + HEARTBEAT
                if time.monotonic() - self._ears_thread.last_active < STUCK_AFTER:
                    notify("WATCHDOG=1")

    def _watch_for_delay(self) -> None:
        """On a thread of its own, since a worker that is busy cannot wake the main loop."""
        while not self._stopping:
            time.sleep(0.15)
            spoken_to, settings = self._ears_thread.weighing, self._session.settings
            if spoken_to is None and self._speaker.awaits_voice:
                spoken_to = self._ears_thread.replying_to
            if spoken_to is not None and settings.waiting_sound:
                self._waiting.work_goes_on(spoken_to, settings.gain)

    def _take(self, news: News) -> None:
        if isinstance(news, Exception):
            raise news
        self.outside.notice(news)
        if isinstance(news, Opened | Lost):
            self._note_devices(news)
        elif callable(news):
            news(self._now)
        elif news is not None:
            self._driver.hear([news], self._now)

    def _note_devices(self, devices: Opened | Lost) -> None:
        before, self._devices = self._devices, devices
        if devices == before:
            return
        if isinstance(devices, Opened):
            self._driver.lag = devices.latency
            status = f'Listening on "{devices.microphone}", speaking on "{devices.speaker}".'
        else:
            status = f"Waiting for sound. {devices.reason}"
        log.info("%s", status)
        notify(f"STATUS={status}")
        lost = isinstance(devices, Lost)
        if self._started:
            if lost != isinstance(before, Lost):
                self._driver.tell(Trouble("device_lost" if lost else "device_back"), self._now)
        elif not lost:  # only now can a greeting, or the offer of a saved game, be heard and answered
            self._started = True
            self._speaker.add(Play("awake"), self._now)
            self._driver.tell(Started(), self._now)
        elif isinstance(devices, Lost) and devices.can_speak:
            self._speaker.add(Say(line("trouble.device_lost")), self._now)


def _announce(text: str, settings: Settings, state: Path) -> None:
    """Say why the host cannot start, if there is anything to say it with."""
    with (
        suppress(VoiceError, DeviceError),
        closing(Voice([ESPEAK])) as voice,
        closing(Card(request_for(settings, state))) as card,
    ):
        samples = voice.render(line("cannot_start.announcement", reason=text))
        devices = card.read()
        if isinstance(devices, Opened) or (isinstance(devices, Lost) and devices.can_speak):
            card.play(samples * settings.gain)
            time.sleep(len(samples) / RATE + 0.3)
