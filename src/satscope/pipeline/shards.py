"""Cut instances into jobs that are worth starting and that stay put when instances are added."""

import math
import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from satscope.pipeline.instances import Instance

_COMPRESSION = {".gz": 4, ".bz2": 5, ".zst": 5, ".xz": 8, ".lzma": 8}
_SIZE_CLASSES = (("small", 1.0), ("medium", 100.0), ("large", math.inf))  # MB of text
_MAX_BUCKETS = 1024


@dataclass(frozen=True)
class Cost:
    """The seconds that a stage may take an instance and a MB, and that a shard should take."""

    seconds: float
    seconds_per_mb: float
    shard_seconds: float = 6


@dataclass(frozen=True)
class Source:
    """An instance's file as it is now. Any edit changes `stamp`, even one that keeps the date."""

    instance: Instance
    stamp: tuple[int, ...] | None
    megabytes: float

    @classmethod
    def of(cls, instance: Instance) -> "Source":
        stamp = file_stamp(instance.path)
        ratio = _COMPRESSION.get(Path(instance.path).suffix.lower(), 1)
        return cls(instance, stamp, stamp[0] * ratio / 1e6 if stamp else 0.0)


def file_stamp(path: str) -> tuple[int, ...] | None:
    """Size, times and inode; None for a file that cannot be reached."""
    try:
        stat = Path(path).stat()
    except OSError:
        return None
    return stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino


def cut_shards(sources: Iterable[Source], cost: Cost) -> dict[str, list[Source]]:
    """Hash buckets within size classes. Their number only ever doubles; a large file is alone."""
    classes: dict[str, list[Source]] = defaultdict(list)
    for source in sources:
        classes[next(name for name, top in _SIZE_CLASSES if source.megabytes < top)].append(source)
    shards: dict[str, list[Source]] = defaultdict(list)
    for name, members in classes.items():
        seconds = sum(cost.seconds + s.megabytes * cost.seconds_per_mb for s in members)
        buckets = min(_MAX_BUCKETS, 2 ** math.ceil(math.log2(max(1, seconds / cost.shard_seconds))))
        for source in members:
            code = zlib.crc32(source.instance.name.encode())
            shards[f"{name}-{code if name == 'large' else code % buckets}"].append(source)
    return dict(shards)
