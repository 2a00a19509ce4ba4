"""The `tablehost` command. Each subcommand imports only what it needs, so typed play loads no sound library."""

import argparse
import logging
import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from importlib import metadata
from pathlib import Path
from typing import NoReturn

from host.storage import paths
from host.storage.files import check_output
from host.storage.lock import locked
from host.storage.machine import note_fault
from host.storage.settings import Settings, SettingsError, load_settings

OWN_PACKAGES = ("audio", "engine", "grammars", "host")
SOUND_FILES = (b"RIFF", b"RF64", b"fLaC", b"OggS", b"FORM", b"ID3", b"\xff")  # how they begin
log = logging.getLogger("tablehost")


def main(argv: Sequence[str] | None = None) -> int:
    options = parse(argv)
    _prepare_process()
    try:
        status: int = options.run(options)
    except KeyboardInterrupt as stop:
        return (
            0 if options.command in ("play", "watch", "mqtt") else 128 + (stop.args[0] if stop.args else signal.SIGINT)
        )
    except BrokenPipeError:  # the reader has gone, as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except Exception as error:
        if os.environ.get("TABLEHOST_DEBUG"):
            raise
        print(f"tablehost: {explain(error)}", file=sys.stderr)
        return int(getattr(error, "exit_status", 1))
    return status


def explain(error: Exception) -> str:
    """One line for the user. The project's own errors already name their cause and its mend."""
    if type(error).__module__.partition(".")[0] in OWN_PACKAGES:
        return str(error)
    if isinstance(error, ImportError):
        return f"a library cannot be loaded ({error}). Run ./play again, or reinstall tablehost."
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error)
    fault = " ".join(f"{type(error).__name__}: {error}".split())
    return f"an unexpected fault ({fault}). For a bug report, run it again with TABLEHOST_DEBUG=1."


def _prepare_process() -> None:
    def stop(number: int, _frame: object) -> NoReturn:
        raise KeyboardInterrupt(number)

    for ending in (signal.SIGTERM, signal.SIGINT):  # a shell starts background jobs deaf to SIGINT
        signal.signal(ending, stop)
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # Idle BLAS threads spin, and the arrays here are too small to gain from them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream, errors in ((sys.stdin, "replace"), (sys.stdout, "backslashreplace")):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors=errors)
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    for name in ("tablehost", *OWN_PACKAGES):
        logging.getLogger(name).setLevel(logging.INFO)


# The subcommands.


def _settings_path(options: argparse.Namespace) -> Path:
    chosen: Path | None = options.settings
    return chosen or paths.settings_file(getattr(options, "state", None))


def _settings(options: argparse.Namespace) -> Settings:
    return load_settings(_settings_path(options))


def _check_output(options: argparse.Namespace, out: Path, kind: str, openings: tuple[bytes, ...], *read: Path) -> None:
    deck = _settings(options).deck
    check_output(out, kind, openings, _settings_path(options), Path(deck) if deck else None, *read)


def _setup(options: argparse.Namespace) -> int:
    from host.commands.setup.installer import run_setup, try_sound

    status = run_setup(paths.models_dir(), options.source or options.folder, with_vosk=not options.no_vosk)
    if not (status or options.no_sound):
        try_sound(paths.settings_file(), paths.state_dir())
    return status


def _play(options: argparse.Namespace) -> int:
    from host.drivers.transcript import Transcript
    from host.session import Session

    state, settings_path = options.state or paths.state_dir(), _settings_path(options)
    transcript = Transcript(sys.stdout, as_json=options.json)
    if options.record:
        _check_output(options, options.record, "sound file", SOUND_FILES, options.audio)
    with locked(state), _mqtt_link(options, state):
        if options.text:
            from host.drivers.typed import play_typed
            from host.referee.limits import bounded_lines

            session = Session(state, settings_path, options.seed)
            play_typed(session, transcript, bounded_lines(sys.stdin), real_time=sys.stdin.isatty(), state=state)
        elif options.audio:
            from host.drivers.recorded import play_recording

            session = Session(state, settings_path, options.seed)
            play_recording(session, transcript, paths.models_dir(), options.audio, options.record)
        else:
            from host.drivers.live import play_live

            try:
                play_live(state, settings_path, options.seed, transcript, paths.models_dir(), options.bug_report)
            except Exception as error:
                note_fault(state, explain(error))
                raise
    return 0


def _mqtt_link(options: argparse.Namespace, state: Path) -> AbstractContextManager[None]:
    """The service leaves this to a unit of its own, so that the process with the microphone has no network."""
    is_wanted = not (options.audio or os.environ.get("TABLEHOST_MQTT_APART"))
    with suppress(SettingsError):  # the host reports it
        if is_wanted and (settings := _settings(options)).mqtt_broker:
            from host.commands.mqtt import linked

            return linked(settings, state)
    return nullcontext()


def _mqtt(options: argparse.Namespace) -> int:
    from host.commands.mqtt import run_link

    return run_link(_settings(options), options.state or paths.state_dir())


def _watch(options: argparse.Namespace) -> int:
    from host.commands.remote import watch

    return watch(options.state or paths.state_dir(), catch_up=options.catch_up, follow=options.follow)


def _tell(options: argparse.Namespace) -> int:
    from host.commands.remote import tell

    return tell(options.state or paths.state_dir(), " ".join(options.words), as_json=options.json)


def _judge(options: argparse.Namespace) -> int:
    from host.commands.judge import judge_batch, judge_one

    if options.batch:
        return judge_batch(options.batch, _settings(options))
    words, cards = _items(options.words), _items(options.cards)
    return judge_one(words, options.audio, cards, options.players, _settings(options))


def _items(given: list[str]) -> list[str]:
    """Both `--cards pet fur` and `--cards "pet, fur"` are two cards."""
    return [item.strip() for one in given for item in one.replace("/", ",").split(",") if item.strip()]


def _hear(options: argparse.Namespace) -> int:
    from host.commands.hear import hear_files

    return hear_files(options.context, options.files, paths.models_dir(), _settings(options))


def _doctor(options: argparse.Namespace) -> int:
    from host.commands.doctor import run_doctor, show_devices

    if options.devices:
        return show_devices(_settings(options), options.state or paths.state_dir())
    return run_doctor(_settings_path(options), options.state or paths.state_dir(), paths.models_dir())


def _demo(options: argparse.Namespace) -> int:
    from host.commands.demo.game import run_demo

    if options.out:
        _check_output(options, options.out, "sound file", SOUND_FILES)
    return run_demo(paths.models_dir(), _settings(options), options.out, options.seed, as_json=options.json)


def _print(options: argparse.Namespace) -> int:
    from grammars.deck import builtin_deck, load_deck
    from host.commands.printing import print_deck, print_guide
    from host.commands.printing.blueprints import print_blueprints

    settings = _settings(options)
    out = options.out or Path(f"{options.what}.pdf")
    _check_output(options, out, "PDF", (b"%PDF",), options.deck)
    if options.what == "guide":
        print_guide(out, options.paper, settings.wake_word)
    elif options.what == "blueprints":
        print_blueprints(out, options.paper, 1 if options.walls and options.seed is None else options.seed)
    else:
        own_deck = options.deck or settings.deck
        print_deck(load_deck(Path(own_deck)) if own_deck else builtin_deck(), out, options.paper)
    log.info("Wrote %s", out)
    return 0


def _records(options: argparse.Namespace) -> int:
    from host.commands.records import RecordsError, describe_records, erase_records

    state = options.state or paths.state_dir()
    if options.action == "list":
        print("\n".join(describe_records(state)))
        return 0
    if not (options.yes or sys.stdin.isatty()):
        raise RecordsError("Nothing was erased, as there is no terminal to ask at. To erase all records, add --yes.")
    if not options.yes and not input("Erase all records? [y/N] ").lower().startswith("y"):
        return 1
    with locked(state):
        print(f"Records erased. Games forgotten: {erase_records(state)}.")
    return 0


def _service(options: argparse.Namespace) -> int:
    from host.commands import service

    if options.action == "uninstall":
        service.uninstall()
    elif options.action == "show":
        print(service.unit(service.Account.chosen(options.user)), end="")
    else:
        service.install(service.Account.chosen(options.user))
    return 0


# The command line.


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See: {self.prog} --help\n")


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = _Parser(prog="tablehost", description="An offline game master for Connec'Team and TEAM3, run by voice.")
    parser.add_argument("--version", action="version", version=f"tablehost {metadata.version('tablehost')}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")

    def command(name: str, run: Callable[[argparse.Namespace], int], does: str, *shared: str) -> _Parser:
        sub = commands.add_parser(name, help=does, description=f"{does[0].upper()}{does[1:]}.")
        sub.set_defaults(run=run)
        _add_shared(sub, shared)
        return sub

    setup = command("setup", _setup, "fetch and check the speech models and the voice")
    setup.add_argument("--no-vosk", action="store_true", help="leave out the Vosk model; Whisper then hears commands")
    setup.add_argument("--no-sound", action="store_true", help="do not try the speakers or set their levels")
    local = setup.add_mutually_exclusive_group()
    local.add_argument("--from", dest="source", type=Path, metavar="DIR", help="take them from a local folder")
    local.add_argument("folder", nargs="?", type=Path, metavar="DIR", help="the same as --from DIR")

    play = command("play", _play, "host games until stopped", "json", "seed", "state", "settings")
    source = play.add_mutually_exclusive_group()
    source.add_argument("--text", action="store_true", help="type instead of speaking")
    source.add_argument("--audio", type=Path, metavar="IN.wav", help="hear a recording instead of the microphone")
    source.add_argument("--bug-report", type=Path, metavar="DIR", help="keep all that is heard in DIR, to replay it")
    play.add_argument("--record", type=Path, metavar="OUT.wav", help="with --audio: save the host's side")

    watch = command("watch", _watch, "write a running host's events as JSON, one a line", "state")
    watch.add_argument("--catch-up", action="store_true", help="begin with the events of the game so far")
    watch.add_argument("--follow", action="store_true", help="wait for the host, and outlive its restarts")

    command("mqtt", _mqtt, "link a running host to the MQTT broker in the settings", "state", "settings")

    tell = command("tell", _tell, "say something to a running host, and print its reply", "json", "state")
    tell.add_argument("words", nargs="+", metavar="TEXT", help='as you would type it, such as "what is the score"')

    judge = command("judge", _judge, "rule on words said at once", "settings")
    judge.add_argument("audio", nargs="*", type=Path, metavar="FILE", help="everybody at once, or one file a player")
    judge.add_argument("--words", nargs="+", default=[], metavar="WORD", help="typed answers, in place of recordings")
    judge.add_argument("--cards", nargs="+", default=[], metavar="CARD", help="the pile's cards")
    judge.add_argument("--players", type=int, choices=(2, 3), default=2, help="voices in the recording (default 2)")
    judge.add_argument("--batch", type=Path, metavar="FILE", help="one JSON request a line; - for standard input")

    hear = command("hear", _hear, "show what the host understands in recordings", "settings")
    hear.add_argument("--for", dest="context", required=True, help="the moment, such as yes_no, number or building")
    hear.add_argument("files", nargs="+", metavar="FILE")

    doctor = command("doctor", _doctor, "check devices, levels, echo, models and speed", "state", "settings")
    doctor.add_argument("--devices", action="store_true", help="only list the microphones and speakers")

    demo = command("demo", _demo, "play a short game with synthetic players", "json", "seed", "settings")
    demo.add_argument("--out", type=Path, metavar="OUT.wav", help="save the sound instead of playing it")

    pages = command("print", _print, "make a PDF: cards or blueprints to cut out, or a guide", "settings")
    pages.add_argument("what", choices=("deck", "blueprints", "guide"))
    pages.add_argument("--out", type=Path, metavar="OUT.pdf", help="default: deck.pdf, blueprints.pdf or guide.pdf")
    pages.add_argument("--paper", type=str.lower, choices=("a4", "letter"), default="a4")
    pages.add_argument("--deck", type=Path, metavar="FILE", help="your own deck, as text or CSV")
    pages.add_argument("--walls", action="store_true", help="the blueprints of plain walls, numbers 1 to 108")
    pages.add_argument("--seed", type=int, metavar="N", help="another set of walls; the usual one is 1")

    records = command("records", _records, "list or erase the records", "state")
    records.add_argument("action", nargs="?", choices=("list", "erase"), default="list")
    records.add_argument("--yes", action="store_true", help="erase without asking")

    service = command("service", _service, "start the host at boot, with systemd")
    service.add_argument("action", choices=("install", "uninstall", "show"), help="show prints the unit")
    service.add_argument("--user", metavar="NAME", help="the account to run as (default: yours)")

    options = parser.parse_args(argv)
    if options.command is None:
        parser.print_help()
        parser.exit()
    if mistake := _mistake(options):
        commands.choices[options.command].error(mistake)
    return options


def _add_shared(parser: argparse.ArgumentParser, names: Sequence[str]) -> None:
    if "json" in names:
        parser.add_argument("--json", action="store_true", help="write events as JSON, one a line")
    if "seed" in names:
        parser.add_argument("--seed", type=int, metavar="N", help="make draws, deals and wording repeatable")
    if "state" in names:
        parser.add_argument("--state", type=Path, metavar="DIR", help="keep games, records and settings in DIR")
    if "settings" in names:
        parser.add_argument("--settings", type=Path, metavar="FILE", help="use this settings file")


def _mistake(options: argparse.Namespace) -> str | None:
    """What is wrong with a combination of options, where argparse cannot tell."""
    if options.command == "judge" and sum(map(bool, (options.audio, options.words, options.batch))) != 1:
        return "give one of: recordings, --words or --batch"
    if options.command == "play" and options.record:
        if not options.audio:
            return "--record needs --audio (to record a live game, use --bug-report)"
        if options.record.exists() and options.audio.exists() and options.record.samefile(options.audio):
            return "--record would overwrite the recording given with --audio"
    if getattr(options, "settings", None) and not options.settings.is_file():
        return f"there is no settings file {options.settings}"
    return None
