"""A reader's place in every partition's feed, packed to stay under 1,000 characters."""

import base64
import struct
import zlib
from dataclasses import dataclass
from typing import NamedTuple

_HEAD = struct.Struct(">I6sBHH?")
_PLACE = struct.Struct(">6s3sH")


class Place(NamedTuple):
    """An entry's id. `check` tells it from another that a Redis which has failed over gave the same id."""

    ms: int
    sequence: int
    check: int = 0

    @classmethod
    def of(cls, entry_id: str, entry: str = "") -> "Place":
        ms, sequence = entry_id.split("-")
        return cls(int(ms), int(sequence), zlib.crc32(f"{entry_id} {entry}".encode()) & 0xFFFF)

    @property
    def id(self) -> str:
        return f"{self.ms}-{self.sequence}"


@dataclass
class Cursor:
    # A checksum of the partitions' epochs.
    epoch: int
    # Games archived before this were never part of this reading.
    started_at: int
    # The last entry that has been given whole, in each partition.
    places: list[Place]
    # A page can end inside an append: its partition, its check, and how many of its events have been passed.
    split: int = 0
    split_check: int = 0
    passed: int = 0
    # The page before stopped short of the end.
    behind: bool = False

    @classmethod
    def decode(cls, text: str, partitions: int) -> "Cursor":
        """Raises ValueError."""
        raw = base64.urlsafe_b64decode(text + "==")
        body, check = raw[:-2], raw[-2:]
        if len(body) != _HEAD.size + partitions * _PLACE.size or check != _checksum(body):
            raise ValueError("not a cursor of the feed")
        epoch, started_at, *rest = _HEAD.unpack_from(body)
        places = [
            Place(int.from_bytes(ms), int.from_bytes(sequence), check)
            for ms, sequence, check in _PLACE.iter_unpack(body[_HEAD.size :])
        ]
        return cls(epoch, int.from_bytes(started_at), places, *rest)

    def encode(self) -> str:
        body = _HEAD.pack(
            self.epoch, self.started_at.to_bytes(6), self.split, self.split_check, self.passed, self.behind
        )
        body += b"".join(
            _PLACE.pack(ms.to_bytes(6), sequence.to_bytes(3), check) for ms, sequence, check in self.places
        )
        return base64.urlsafe_b64encode(body + _checksum(body)).decode().rstrip("=")


def _checksum(body: bytes) -> bytes:
    return zlib.crc32(body).to_bytes(4)[:2]
