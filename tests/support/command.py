"""Runs the real command in its own process."""

import json
import os
import subprocess
import sys

PROGRAM = [sys.executable, "-m", "mailfilter"]


class Command:
    """`mailfilter` with a state folder and a config file of its own."""

    def __init__(self, folder, config=""):
        self.state = folder / "state"
        self.config = folder / "mailfilter.yaml"
        self.config.write_text(config)
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("MAILFILTER_")}
        self.environment = inherited | {
            "MAILFILTER_STATE": str(self.state),
            "MAILFILTER_CONFIG": str(self.config),
        }

    def __call__(self, *words, stdin=b"", status=0):
        """The finished process, whose output is bytes."""
        done = subprocess.run(
            [*PROGRAM, *map(str, words)], input=stdin, capture_output=True, env=self.environment
        )
        assert done.returncode == status, done.stderr.decode()
        return done

    def score(self, *words, stdin=b""):
        return [json.loads(line) for line in self("score", "--json", *words, stdin=stdin).stdout.splitlines()]
