import shutil
import subprocess
from types import SimpleNamespace

import pytest
import yaml

from tests.support.accounts import DELEGATE, LOCAL_USER, SERVICE, as_account, install_for_everyone
from tests.support.daemons import free_port, public_folder
from tests.support.dovecot import running_recipe
from tests.support.recipes import recipe
from tests.support.relay import running_relay
from tests.support.sink import running_sink
from tests.support.site import FOLDERS, train

# Gives the tests a way to make a message bounce after it was filtered.
SMALL_MAILBOXES = """
mail_plugins = quota
plugin {
  quota = maildir
  quota_max_mail_size = 20k
}
"""


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """Copies a trained state into a folder."""
    state = tmp_path_factory.mktemp("trained") / "state"
    train(state)
    return lambda folder: shutil.copytree(state, folder / "state")


@pytest.fixture(scope="session")
def outside():
    """The rest of the world's mail server."""
    with running_sink() as sink:
        yield sink


@pytest.fixture(scope="session")
def service(trained):
    """`serve` with every door open, under the tests' own account."""
    with public_folder() as folder, running_sink() as next_hop:
        milter, spamd = free_port(), free_port()
        settings = {
            "serve": {"next_hop": f"smtp://127.0.0.1:{next_hop.port}", "max_message_bytes": 2_000_000},
            "doors": {"control": f"{folder}/control", "spamd_tell": True},
            "users": {"domains": ["example.org"]},
        }
        flags = ["--milter", f"127.0.0.1:{milter}", "--spamd", f"127.0.0.1:{spamd}"]
        with running_relay(folder, settings, *flags, state=trained(folder)) as relay:
            yield SimpleNamespace(
                relay=relay, next_hop=next_hop, control=folder / "control", milter=milter, spamd=spamd
            )


@pytest.fixture(scope="session")
def strict_service(trained):
    """The same with one model, a subject tag and a reject threshold, and without TELL."""
    with public_folder() as folder:
        milter, spamd = free_port(), free_port()
        nudges = {"slightly": 10, "hugely": 100}
        rules = [{"name": how, "header": "X-Nudge", "contains": how, "score": nudges[how]} for how in nudges]
        settings = {"spam": {"subject_tag": "[SPAM]", "reject_threshold": 1 - 1e-15, "rules": rules}}
        flags = ["--milter", f"127.0.0.1:{milter}", "--spamd", f"127.0.0.1:{spamd}"]
        with running_relay(folder, settings, *flags, state=trained(folder)) as relay:
            yield SimpleNamespace(relay=relay, milter=milter, spamd=spamd)


@pytest.fixture(scope="session")
def site(trained):
    """config/server.yaml and config/dovecot, with the service and Dovecot under accounts of their own."""
    with public_folder() as folder:
        program, state, run = install_for_everyone(folder), trained(folder), folder / "run"
        run.mkdir()
        subprocess.run(["chown", "-R", SERVICE, state, run], check=True)
        with running_recipe(program, SMALL_MAILBOXES, tls=True, separator=".") as dovecot:
            for user, name in FOLDERS.items():
                with dovecot.imap(user) as imap:
                    imap.create_folder(name.replace("/", "."))
            places = {
                "/var/lib/mailfilter": state,
                "/run/mailfilter": run,
                "vmail": DELEGATE,
                "# next_hop: lmtp://unix:/run/dovecot": f"next_hop: lmtp://unix:{dovecot.root}/run",
            }
            settings = yaml.safe_load(recipe("config/server.yaml", places))
            settings["users"] = {"domains": ["example.org"], "accounts": {LOCAL_USER: ["post@example.com"]}}
            with running_relay(
                folder, settings, "--require-next-hop", program=[program], **as_account(SERVICE)
            ) as relay:
                yield SimpleNamespace(relay=relay, dovecot=dovecot, program=program)
