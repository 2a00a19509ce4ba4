"""The systemd unit that starts the host at boot."""

import grp
import logging
import os
import pwd
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from host.drivers.watchdog import CannotStartError
from host.storage import paths

NAME, LINK_NAME = "tablehost.service", "tablehost-mqtt.service"
UNIT_FILE = Path("/etc/systemd/system") / NAME
SYSTEMD_RUNNING = Path("/run/systemd/system")

UNIT = """[Unit]
Description=tablehost, a game master run by voice
# DeviceAllow is resolved as the unit starts, and only if the kernel knows of sound by then.
Wants=modprobe@snd.service
After=modprobe@snd.service sound.target
StartLimitIntervalSec=0

[Service]
Type=notify
User={user}
SupplementaryGroups={groups}
ExecStart={python} -P -m host play
{environment}
SyslogIdentifier=tablehost
TimeoutStartSec=180
TimeoutStopSec=5
KillMode=mixed
WatchdogSec=30
Restart=always
RestartSec=3
RestartPreventExitStatus={cannot_start}
Nice=-5
LimitCORE=0
UMask=0077

# It can write only its saves and settings, reach only sound devices and the pins, and use no network.
ReadWritePaths={writable}
DevicePolicy=closed
DeviceAllow=char-alsa rw
DeviceAllow=char-gpiochip rw
RestrictAddressFamilies=AF_UNIX
IPAddressDeny=any
{sandbox}

[Install]
WantedBy=multi-user.target
"""
LINK_UNIT = """[Unit]
Description=tablehost's link to an MQTT broker, if its settings name one
PartOf=tablehost.service

[Service]
User={user}
ExecStart={python} -P -m host mqtt
{environment}
SyslogIdentifier=tablehost
Restart=on-failure
RestartSec=30

# It has the network, and so no microphone and nothing to write to.
PrivateDevices=yes
{sandbox}

[Install]
WantedBy=tablehost.service
"""
SANDBOX = """ProtectSystem=strict
ProtectHome=read-only
PrivateTmp=yes
NoNewPrivileges=yes
CapabilityBoundingSet=
LockPersonality=yes
ProtectClock=yes
ProtectControlGroups=yes
ProtectHostname=yes
ProtectKernelLogs=yes
ProtectKernelModules=yes
ProtectKernelTunables=yes
ProtectProc=invisible
RestrictNamespaces=yes
RestrictSUIDSGID=yes
SystemCallArchitectures=native
SystemCallFilter=@system-service
SystemCallErrorNumber=EPERM"""
log = logging.getLogger(__name__)


class ServiceError(Exception):
    """The service cannot be installed or removed. The message ends with the mend."""


@dataclass(frozen=True)
class Account:
    """The ordinary user that the host runs as, and that user's folders."""

    name: str
    uid: int
    state: Path
    settings: Path
    models: Path

    @classmethod
    def chosen(cls, name: str | None) -> "Account":
        try:
            name = name or (os.environ.get("SUDO_USER") if os.geteuid() == 0 else None)
            entry = pwd.getpwnam(name) if name else pwd.getpwuid(os.geteuid())
        except KeyError:
            raise ServiceError(f"There is no user {name}. Name an ordinary account with --user.") from None
        if entry.pw_uid == 0:
            raise ServiceError("The service does not run as root. Name an ordinary account with --user.")
        folders = [paths.state_dir(), paths.settings_file().parent, paths.models_dir()]
        if entry.pw_uid != os.geteuid():  # the same places, in that user's home
            home = Path.home()
            folders = [entry.pw_dir / one.relative_to(home) if one.is_relative_to(home) else one for one in folders]
        return cls(entry.pw_name, entry.pw_uid, *(folder.absolute() for folder in folders))


def unit(account: Account, template: str = UNIT) -> str:
    environment = {
        "XDG_STATE_HOME": account.state.parent,
        "XDG_CONFIG_HOME": account.settings.parent,
        "TABLEHOST_MODELS": account.models,
        "XDG_RUNTIME_DIR": f"/run/user/{account.uid}",  # where a desktop's sound server is, if there is one
        "TABLEHOST_MQTT_APART": 1,
        "LG_WD": "/tmp",  # lgpio, behind the button, makes a pipe in a folder that it can write to
    }
    return template.format(
        sandbox=SANDBOX,
        user=account.name,
        groups=" ".join(sorted({"audio", "gpio"} & {group.gr_name for group in grp.getgrall()})),
        python=_quoted(sys.executable),
        environment="\n".join(f"Environment={_quoted(f'{name}={value}')}" for name, value in environment.items()),
        writable=" ".join(_quoted(f"-{folder}") for folder in (account.state, account.settings)),
        cannot_start=CannotStartError.exit_status,
    )


def install(account: Account) -> None:
    _need_systemd()
    # The sandbox can open only folders that exist, and they must be the user's own.
    as_user = [] if account.uid == os.geteuid() else [*_sudo(), "runuser", "-u", account.name, "--"]
    _run([*as_user, "mkdir", "-p", str(account.state), str(account.settings)])
    for name, template in ((NAME, UNIT), (LINK_NAME, LINK_UNIT)):
        _run([*_sudo(), "install", "-m", "644", "/dev/stdin", str(UNIT_FILE.with_name(name))], unit(account, template))
    for command in (["daemon-reload"], ["enable", NAME, LINK_NAME], ["restart", NAME]):
        _run([*_sudo(), "systemctl", *command])
    log.info("The host is running, and starts at every boot. Its log: journalctl -u tablehost -f")


def uninstall() -> None:
    if not UNIT_FILE.exists():
        log.info("The service is not installed.")
        return
    _need_systemd()
    files = [path for path in (UNIT_FILE, UNIT_FILE.with_name(LINK_NAME)) if path.exists()]
    _run([*_sudo(), "systemctl", "disable", "--now", *(path.name for path in files)])
    _run([*_sudo(), "rm", *map(str, files)])
    _run([*_sudo(), "systemctl", "daemon-reload"])
    log.info("The service is removed. Saved games, records and settings are kept.")


def _quoted(text: str) -> str:
    """One word of a unit file, in which %, quotes and line ends would otherwise mean something."""
    for plain, escaped in (("\\", "\\\\"), ('"', '\\"'), ("%", "%%"), ("\n", "\\n")):
        text = text.replace(plain, escaped)
    return f'"{text}"'


def _sudo() -> list[str]:
    return [] if os.geteuid() == 0 else ["sudo"]


def _need_systemd() -> None:
    if not SYSTEMD_RUNNING.is_dir():
        raise ServiceError("This machine is not running systemd. Start the host yourself with: tablehost play")


def _run(command: list[str], given: str = "") -> None:
    try:
        done = subprocess.run(command, input=given, text=True, stderr=subprocess.PIPE, check=False)
    except FileNotFoundError:
        raise ServiceError(f"There is no {command[0]} here. Run this as root, with --user NAME.") from None
    if done.returncode:
        reason = done.stderr.strip().partition("\n")[0]
        raise ServiceError(f"`{' '.join(command)}` failed: {reason} For more, run: journalctl -u tablehost")
