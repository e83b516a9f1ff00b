"""The units of systemd/: what systemd says of them, and their commands run as they would run them."""

import os
import re
import shlex
import smtplib
import subprocess

import pytest

from mailfilter.config.load import load_config
from mailfilter.doors import control_client
from tests.support.accounts import SERVICE
from tests.support.command import PROGRAM
from tests.support.daemons import free_port, running
from tests.support.milter import Mta, inserted
from tests.support.programs import require
from tests.support.recipes import PROJECT, recipe
from tests.support.site import SALES, SENDER, mail
from tests.support.spamc import spamc

UNITS = sorted(file for file in (PROJECT / "systemd").iterdir() if file.suffix != ".sysusers")


def setting(unit, key, places=None):
    text = recipe(f"systemd/{unit}", {"\\\n": " ", "$$": "$"} | (places or {}))
    return re.search(rf"^{key}=(.*)", text, re.MULTILINE)[1]


def test_systemd_finds_no_fault_in_the_units():
    done = subprocess.run([require("systemd-analyze"), "verify", *UNITS], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "mailfilter" not in done.stderr


@pytest.mark.parametrize("unit", ["mailfilter.service", "mailfilter-learn.service"])
def test_the_services_are_hardened(unit):
    rating = [require("systemd-analyze"), "security", "--offline=true", "--threshold=20"]  # 2.0 out of 10
    subprocess.run([*rating, PROJECT / "systemd" / unit], stdout=subprocess.DEVNULL, check=True)


def test_the_service_does_not_start_or_restart_without_a_next_hop(mailfilter):
    words = shlex.split(setting("mailfilter.service", "ExecStart"))[2:]
    status = int(setting("mailfilter.service", "RestartPreventExitStatus"))
    assert b"next_hop" in mailfilter(*words, status=status).stderr


def test_the_socket_units_open_their_doors(mailfilter, tmp_path):
    ports = {door: free_port() for door in ("smtp", "milter", "spamd", "web")}
    addresses = {door: f"127.0.0.1:{port}" for door, port in ports.items()} | {"control": tmp_path / "c"}
    names = ":".join(setting(f"mailfilter-{door}.socket", "FileDescriptorName") for door in addresses)
    command = [require("systemd-socket-activate"), f"--fdname={names}"]
    command += [f"--listen={address}" for address in addresses.values()]
    command += ["--setenv=MAILFILTER_STATE", "--setenv=MAILFILTER_CONFIG", *PROGRAM, "serve"]
    mailfilter.config.write_text(f"serve: {{workers: 1}}\ndoors: {{control: {addresses['control']}}}")

    with running(subprocess.Popen(command, env=mailfilter.environment), ports["web"]):
        assert b"X-Mailfilter-Score" in spamc(ports["spamd"], mail("lunch"))
        with Mta(ports["milter"]) as mta:
            mta.begin(SENDER)
            assert b"X-Mailfilter-Score" in inserted(mta.finish(mail("lunch"), SALES))
        with smtplib.SMTP("127.0.0.1", ports["smtp"], "client.example.net") as client:
            client.sendmail(SENDER, SALES, mail("lunch"))
        assert control_client.assess(load_config(mailfilter.config, {}), None, mail("lunch")).headers
    assert addresses["control"].is_socket()  # it is systemd's to remove


def test_the_timers_service_learns_from_mailboxes_that_only_dovecot_can_read(site, tmp_path):
    user = "timer@example.org"
    with site.dovecot.imap(user) as imap:
        imap.create_folder("Trips")
        imap.append("Trips", mail("travel"), flags=[rb"\Seen"])
    (tmp_path / user).symlink_to(site.dovecot.maildir(user).parent)

    unit = "mailfilter-learn.service"
    capability = setting(unit, "AmbientCapabilities").removeprefix("CAP_").lower()
    command = [
        require("setpriv"),
        f"--reuid={SERVICE}",
        "--regid=nogroup",
        "--clear-groups",
        "--no-new-privs",
    ]
    command += [f"--inh-caps=+{capability}", f"--ambient-caps=+{capability}"]
    command += shlex.split(setting(unit, "ExecStart", {"/var/vmail": tmp_path}))
    output = subprocess.check_output(command, env={"PATH": f"{site.program.parent}:{os.defpath}"})
    assert b"1 learned" in output
