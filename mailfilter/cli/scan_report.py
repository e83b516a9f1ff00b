"""Says what a scan changed: a line for the store, and one for each folder that is new or has changed."""

from mailfilter.cli.lessons import describe
from mailfilter.config.learning import Role
from mailfilter.learning.scan import Outcome
from mailfilter.store.ledger import Changes
from mailfilter.text.display import printable

_NOTES = {
    Role.JUNK: " (spam)",
    Role.HAM: " (ham, never routed to)",
    Role.MIRROR: " (ham, never routed to)",
    Role.IGNORE: " (teaches nothing)",
}


def print_outcome(store: str, outcome: Outcome) -> None:
    total = describe(sum(outcome.changes.values(), Changes())) or "nothing new"
    waiting = f"; {outcome.waiting} will count once read and kept" if outcome.waiting else ""
    lines = [f"{store}: {total}{waiting} (folders: {len(outcome.roles)}, messages: {outcome.messages})"]
    for name, changes in sorted(outcome.changes.items()):
        note, counts = _NOTES.get(outcome.roles.get(name, Role.TARGET), ""), describe(changes)
        if note or counts:
            lines.append(f"  {name}{note}{': ' if counts else ''}{counts}")
    lines += [f"  {old}: renamed to {new}" for old, new in outcome.renamed.items()]
    lines += [f"  {name}: gone, so nothing more is routed there" for name in outcome.gone]
    print(*map(printable, lines), sep="\n", flush=True)
