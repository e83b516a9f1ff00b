"""Add the headers to a message on standard input, for procmail, maildrop, fetchmail and Sieve.

The message keeps its line ends and an mbox From line. Whatever goes wrong, it comes out whole, or
the exit status is 75, which makes a mail server try again. If doors.control names the socket of a
running `serve`, that does the work.

Example:
  mailfilter filter < message.eml
"""

import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from typing import NoReturn

from mailfilter.assessment import Assessment
from mailfilter.cli.arguments import add_user
from mailfilter.config.schema import Config
from mailfilter.doors import control_client
from mailfilter.doors.control_rights import owner_to_filter_for
from mailfilter.engine.headers import render, subject_tag
from mailfilter.errors import Failure
from mailfilter.message.stamp import stamp


def add_arguments(parser: ArgumentParser) -> None:
    add_user(parser)


def run(args: Namespace, config: Config) -> int:
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, _stop)
    try:
        # Not sys.stdout, whose failure to flush would make Python exit with a status of its own.
        with open(sys.stdout.fileno(), "wb", closefd=False) as output:
            output.write(_filtered(sys.stdin.buffer.read(), args.user, config))
    except (Failure, OSError):
        raise
    except Exception as error:  # even a bug must not bounce the message
        raise Failure(f"the message was not filtered: {error!r}") from error
    return os.EX_OK


def _filtered(raw: bytes, user: str | None, config: Config) -> bytes:
    if len(raw) > config.serve.max_message_bytes:
        return stamp(raw, render(Assessment.failed("the message is too large"), config))

    own_state = not control_client.needed(config)
    if config.doors.control or not own_state:
        try:
            reply = control_client.assess(config, user, raw)
            return stamp(raw, reply.headers, reply.subject_tag)
        except control_client.Unreachable:
            if not own_state:
                raise

    from mailfilter.doors.pipe import assess_alone  # NumPy and the models are needed only here

    assessment = assess_alone(config, owner_to_filter_for(config, os.geteuid(), user), raw)
    return stamp(raw, render(assessment, config), subject_tag(assessment, config))


def _stop(*_: object) -> NoReturn:
    os._exit(os.EX_TEMPFAIL)
