"""The relay's door in one worker."""

from mailfilter.doors.desk import Desk
from mailfilter.doors.smtp.connection import Connection
from mailfilter.doors.smtp.route import Route
from mailfilter.doors.smtp.session import SHUTTING_DOWN, Session


class RelayDoor:
    def __init__(self, desk: Desk, route: Route) -> None:
        self._desk, self._route = desk, route
        self._connections: set[Connection] = set()

    def session(self) -> Session:
        return Session(self._desk, self._route, self._connections)

    def close(self) -> None:
        for connection in list(self._connections):
            connection.hang_up(SHUTTING_DOWN)
        self._route.hop.close()
