"""The MTA's side of the milter protocol, written apart from the door's own code."""

import re
import socket
import struct

ALL_OPTIONS = 0x1FFFFF
_FINAL_REPLIES = b"acrty"


class Mta:
    def __init__(self, port, options=ALL_OPTIONS, version=6):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=60)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._replies = self.socket.makefile("rb")
        self._terse = options == ALL_OPTIONS
        self.send(b"O", struct.pack("!III", version, 0x1FF, options))
        self.agreement = self.receive()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._replies.close()
        self.socket.close()

    def send(self, letter, data=b""):
        self.socket.sendall(struct.pack("!I", len(data) + 1) + letter + data)

    def receive(self):
        """The next packet; empty once the door has closed the connection."""
        prefix = self._replies.read(4)
        return prefix and self._replies.read(struct.unpack("!I", prefix)[0])

    def tell(self, letter, data=b""):
        self.send(letter, data)
        assert self._terse or self.receive() == b"c"

    def connect(self, address=b"10.0.0.7", family=b"4"):
        self.tell(b"C", b"out.example.net\0" + family + b"\0\x19" + address + b"\0")
        self.tell(b"H", b"out.example.net\0")

    def begin(self, sender):
        self.send(b"M", f"<{sender}>\0".encode())
        return self.receive()

    def finish(self, raw, recipient):
        """The door's packets, the last of which is its decision."""
        self.tell(b"R", f"<{recipient}>\0".encode())
        headers, _, body = raw.partition(b"\r\n\r\n")
        for field in re.split(rb"\r\n(?![ \t])", headers):
            name, _, value = field.replace(b"\r\n", b"\n").partition(b":")
            self.tell(b"L", name + b"\0" + (value if self._terse else value.lstrip()) + b"\0")
        self.tell(b"N")
        for start in range(0, len(body), 65535):
            self.tell(b"B", body[start : start + 65535])
        self.send(b"E")
        packets = [self.receive()]
        while packets[-1][:1] not in _FINAL_REPLIES:
            packets.append(self.receive())
        return packets


def inserted(packets):
    """The header block that the door's insertions, each at the top, add up to."""
    fields = [packet[5:-1].replace(b"\0", b":") + b"\n" for packet in packets if packet[:1] == b"i"]
    return b"".join(reversed(fields))
