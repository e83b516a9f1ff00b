"""Running the command under other accounts, as a real site does. Every Debian system has these."""

import pwd
import shutil
import subprocess
import sys
import sysconfig

from tests.support.programs import require_root, unavailable
from tests.support.recipes import PROJECT

SERVICE, DELEGATE, LOCAL_USER, NON_USER = "daemon", "nobody", "bin", "sys"


def uid_of(name):
    return pwd.getpwnam(name).pw_uid


def as_account(name):
    """Options for subprocess."""
    return {"user": name, "group": "nogroup", "extra_groups": [], "cwd": "/"}


def install_for_everyone(folder):
    """Writes a `mailfilter` that any account can run, with mailfilter.yaml beside it as its config."""
    require_root()
    shutil.copytree(PROJECT / "mailfilter", folder / "lib/mailfilter")
    program = folder / "mailfilter"
    # A Python that was installed in root's home is out of others' reach; Debian's is not.
    for python in (sys.executable, "/usr/bin/python{}.{}".format(*sys.version_info)):
        program.write_text(
            "#!/bin/sh\n"
            f"export PYTHONPATH={folder}/lib:{sysconfig.get_path('purelib')}\n"
            f"export MAILFILTER_CONFIG={folder}/mailfilter.yaml\n"
            f'exec {python} -m mailfilter "$@"\n'
        )
        program.chmod(0o755)
        if subprocess.run([program, "--help"], capture_output=True, **as_account(SERVICE)).returncode == 0:
            return program
    return unavailable(f"other accounts cannot read {sys.prefix}, or run a Python of its version")
