import os
import pwd
import re
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from host.commands import service
from host.commands.service import Account, ServiceError
from host.drivers import watchdog


def account(home):
    return Account("nobody", os.geteuid(), home / "state/tablehost", home / "config/tablehost", home / "models")


def analysed(tmp_path, unit, *command):
    if not shutil.which("systemd-analyze"):
        pytest.skip("systemd-analyze is not installed")
    (tmp_path / service.NAME).write_text(unit.replace("User=nobody", "User=daemon"))  # it warns against nobody
    return subprocess.run(["systemd-analyze", *command, tmp_path / service.NAME], capture_output=True, text=True)


@pytest.mark.parametrize("home", ["/home/pi", '/home/a b/100%d "x"\nUser=root'])
def test_systemd_accepts_the_unit_whatever_the_folders_are_called(tmp_path, home):
    unit = service.unit(account(Path(home)))
    done = analysed(tmp_path, unit, "verify")
    assert (done.returncode, [line for line in done.stderr.splitlines() if service.NAME in line]) == (0, [])
    assert re.findall(r"^User=.*", unit, re.MULTILINE) == ["User=nobody"]


def test_systemd_rates_the_sandbox_as_tight(tmp_path):
    done = analysed(tmp_path, service.unit(account(Path("/home/pi"))), "security", "--offline=true", "--threshold=25")
    assert done.returncode == 0, done.stdout


def test_the_unit_has_readiness_a_watchdog_restarts_and_no_network():
    lines = set(service.unit(account(Path("/home/pi"))).splitlines())
    assert lines >= {"Type=notify", "WatchdogSec=30", "Restart=always", "RestrictAddressFamilies=AF_UNIX"}
    assert 'ReadWritePaths="-/home/pi/state/tablehost" "-/home/pi/config/tablehost"' in lines


def test_another_users_service_uses_that_users_home(monkeypatch):
    monkeypatch.delenv("XDG_STATE_HOME")
    assert Account.chosen("daemon").state == Path(pwd.getpwnam("daemon").pw_dir, ".local/state/tablehost")


@pytest.mark.parametrize(("name", "reason"), [("root", "does not run as root"), ("no such user", "There is no user")])
def test_it_runs_only_as_an_ordinary_user(name, reason):
    with pytest.raises(ServiceError, match=f"{reason}.*--user"):
        Account.chosen(name)


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A stand-in for a machine with systemd running: `systemctl` only notes what it was asked."""
    for name, script in (("systemctl", f'echo "$*" >> {tmp_path}/calls'), ("sudo", 'exec "$@"')):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setattr(service, "UNIT_FILE", tmp_path / service.NAME)
    monkeypatch.setattr(service, "SYSTEMD_RUNNING", tmp_path)
    return tmp_path


def test_installing_and_uninstalling_keep_the_saves(machine):
    service.install(account(machine))
    assert service.UNIT_FILE.read_text() == service.unit(account(machine))
    service.uninstall()
    service.uninstall()
    assert not service.UNIT_FILE.exists()
    assert account(machine).state.is_dir()
    assert (machine / "calls").read_text().replace(service.NAME, "it").splitlines() == [
        "daemon-reload",
        f"enable it {service.LINK_NAME}",
        "restart it",
        f"disable --now it {service.LINK_NAME}",
        "daemon-reload",
    ]


def test_a_failed_start_points_to_the_log(machine):
    (machine / "systemctl").write_text("#!/bin/sh\necho Job failed. >&2; exit 1\n")
    with pytest.raises(ServiceError, match=r"Job failed.*journalctl"):
        service.install(account(machine))


def test_without_systemd_nothing_is_installed(machine, monkeypatch):
    monkeypatch.setattr(service, "SYSTEMD_RUNNING", machine / "absent")
    with pytest.raises(ServiceError, match="not running systemd"):
        service.install(account(machine))
    assert not service.UNIT_FILE.exists()


def test_messages_reach_an_abstract_socket_and_a_dead_one_does_no_harm(monkeypatch):
    monkeypatch.setenv("NOTIFY_SOCKET", f"@tablehost-test-{os.getpid()}")
    watchdog.notify("WATCHDOG=1")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0tablehost-test-{os.getpid()}")
        watchdog.notify("READY=1")
        assert systemd.recv(100) == b"READY=1"
