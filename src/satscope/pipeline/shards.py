"""Cut instances into jobs that are worth starting and that stay put when instances are added."""

import hashlib
import math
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
    """What a stage may take for an instance and for a MB of its text."""

    seconds: float
    seconds_per_mb: float
    shard_seconds: float = 6  # what a shard should take on a workstation
    margin: float = 4  # how many times the guessed seconds a cluster job asks for
    memory_per_mb: float = 6
    solver_mb: int = 0  # what a solver may take beside the formula

    def of(self, megabytes: float) -> float:
        return self.seconds + megabytes * self.seconds_per_mb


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


def cut_shards(
    sources: Iterable[Source], cost: Cost, job_seconds: float = 0
) -> dict[str, list[Source]]:
    """Hash buckets within size classes, whose number only ever doubles.

    On a workstation a large file is alone. On a cluster, whose jobs should take `job_seconds`, so
    is a file that takes half of that, and there are as many buckets as it takes.
    """
    classes: dict[str, list[Source]] = defaultdict(list)
    for source in sources:
        classes[next(name for name, top in _SIZE_CLASSES if source.megabytes < top)].append(source)
    shards: dict[str, list[Source]] = defaultdict(list)
    for name, members in classes.items():
        seconds = [cost.of(source.megabytes) for source in members]
        if job_seconds:
            buckets = _doubled_to(sum(s for s in seconds if s < job_seconds / 2) / job_seconds)
        else:
            buckets = min(_MAX_BUCKETS, _doubled_to(sum(seconds) / cost.shard_seconds))
        for source, own in zip(members, seconds, strict=True):
            code = int.from_bytes(hashlib.sha256(source.instance.name.encode()).digest()[:4])
            alone = own >= job_seconds / 2 if job_seconds else name == "large"
            shards[f"{name}-{code if alone else code % buckets}"].append(source)
    return dict(shards)


def _doubled_to(least: float) -> int:
    return 1 << math.ceil(math.log2(max(1, least)))
