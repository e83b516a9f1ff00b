"""A Message as the ledger keeps it: enough to make its features again, compressed."""

import re

import msgspec
import zstandard

from mailfilter.message.message import Message

# Signatures and providers' tracking blobs: half of today's header bytes, and they do not compress.
_OPAQUE_HEADER = re.compile(r"arc-|x-(?:gm-|google-|ms-|microsoft-|forwarded-encrypted)")


def pack(message: Message) -> bytes:
    headers = {name: values for name, values in message.headers.items() if not _OPAQUE_HEADER.match(name)}
    return zstandard.compress(msgspec.msgpack.encode(msgspec.structs.replace(message, headers=headers)), 1)


def unpack(extract: bytes) -> Message:
    return msgspec.msgpack.decode(zstandard.decompress(extract), type=Message)
