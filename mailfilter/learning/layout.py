"""Keeps routing in step with an owner's real folders, in all of their stores together."""

from collections.abc import Mapping

from mailfilter.config.learning import LearningSettings, Role
from mailfilter.folder_names import INBOX, JUNK
from mailfilter.learning.teacher import Teacher
from mailfilter.mailboxes.roles import Roles
from mailfilter.store.sightings import FolderRecord, Scans


def update_layout(teacher: Teacher, owner: str) -> None:
    """After a scan: where spam goes, and which folders must receive nothing."""
    folders = [(name, record) for (_, name), record in Scans(teacher.database, owner).folders().items()]
    targets = {name for name, record in folders if record.role in (Role.TARGET, Role.JUNK)}
    gone = {name for name, _ in folders} - targets - {INBOX}
    junks = [(name, record) for name, record in folders if record.role is Role.JUNK]
    junk = teacher.layout_of(owner).junk
    if junks:
        junk = min(junks, key=_junk_rank)[0]
    elif junk in gone | targets:
        junk = JUNK
    teacher.set_layout(owner, junk, gone)


def role_of(teacher: Teacher, owner: str, folder: str, settings: LearningSettings) -> Role:
    """For a folder that is only named. A scan may have been told its role by the server."""
    declared: Mapping[str, Role] = {
        name: record.role
        for (_, name), record in Scans(teacher.database, owner).folders().items()
        if record.role and record.declared
    }
    return Roles({**declared, **settings.folders}).of(folder)


def note_folder(teacher: Teacher, owner: str, folder: str, role: Role) -> None:
    """Mail was just moved into this folder, so it exists, whatever the last scan saw."""
    scans, layout = Scans(teacher.database, owner), teacher.layout_of(owner)
    junk, gone = layout.junk, layout.gone
    if folder in gone and role in (Role.TARGET, Role.JUNK):
        scans.revive(folder)
        gone -= {folder}
    if role is Role.JUNK and not any(record.role is Role.JUNK for record in scans.folders().values()):
        junk = folder if junk == JUNK else junk
    if (junk, gone) != (layout.junk, layout.gone):
        teacher.set_layout(owner, junk, gone)


def _junk_rank(folder: tuple[str, FolderRecord]) -> tuple[object, ...]:
    """Each client may have made a Junk folder of its own: the real one is declared, or else in use."""
    name, record = folder
    return not record.declared, name.count("/"), -record.size, name
