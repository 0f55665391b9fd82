"""Turn settings into the files that the workflow's rules connect.

A shard's files are named by a digest of its inputs' stamps, its methods and its limits, so a
change of any of them is a new file to Snakemake, whatever the dates on disk say.
"""

import json
import time
import zlib
from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from satscope.atomic import write_text
from satscope.errors import InputError
from satscope.formula.dimacs import READER_VERSION
from satscope.pipeline.instances import Instance, list_instances
from satscope.pipeline.outcomes import read_summary
from satscope.pipeline.resources import job_seconds, sizes
from satscope.pipeline.settings import Settings
from satscope.pipeline.shards import Source, cut_shards, file_stamp
from satscope.pipeline.stages import STAGES
from satscope.pipeline.track import track_files
from satscope.progress import say
from satscope.tables.store import digest


class Plan:
    def __init__(self, config: Mapping[str, Any], runs: Callable[[], bool] = lambda: False) -> None:
        """`runs` tells, while planning, whether jobs will run; only then are files downloaded."""
        self._runs = runs
        self.settings = Settings.parse(config)
        self.results = self.settings.results
        self.work = self.results / "work"
        self._nonce = time.time_ns() if self.settings.recompute else 0
        self.requested: set[str] = set()
        # By stage: each output that is needed, and its stamp before the run.
        self.shards: dict[str, dict[Path, tuple[int, ...] | None]] = {}

    @cached_property
    def sources(self) -> list[Source]:
        if self.settings.paper.track and not self.instances:
            raise InputError(
                f"instances: this target needs CNF files of {self.settings.paper.track}; "
                "the target 'paper' does without"
            )
        return [Source.of(instance) for instance in self.instances]

    @cached_property
    def instances(self) -> list[Instance]:
        lister = track_files if self.settings.paper.track else list_instances
        return lister(self.settings, self._runs())

    @property
    def stages(self) -> list[str]:
        """The stages that run; published runtimes take the place of one."""
        return [s for s in STAGES if not (s == "runtimes" and self.settings.runtimes.published)]

    @cached_property
    def _code(self) -> str:
        """Stands for satscope's source, so that tables and reports are rebuilt after an upgrade."""
        files = sorted(Path(__file__).parents[1].rglob("*.py"))
        return digest([zlib.crc32(file.read_bytes()) for file in files])

    def table(self, name: str) -> str:
        return str(self.results / "tables" / f"{name}.parquet")

    def request(self, name: str, *settings: str, **facts: Any) -> str:
        """A file with a step's settings that is rewritten, and so reruns the step, on a change."""
        path = self.work / f"{name}.json"
        text = json.dumps(
            {
                "code": self._code,
                "settings": self.settings.pick(settings),
                "nonce": self._nonce,
                "store": str(self.settings.store_folder),
                "notes": str(path.with_suffix(".notes")),
                **facts,
            }
        )
        self.requested.add(name)
        if not path.exists() or path.read_bytes() != text.encode():
            write_text(path, text)
        return str(path)

    def gathering(self, stage: str, cluster: bool = False) -> dict[str, Any]:
        """The inputs of the rule that gathers a stage's table; writes the shards' manifests."""
        if stage not in self.shards:
            self.shards[stage] = {p: file_stamp(str(p)) for p in self._cut(stage, cluster)}
            if stage == "runtimes" and None in self.shards[stage].values():
                say(self._worst_case())
        shards = self.shards[stage]
        request = self.request(
            stage,
            *STAGES[stage].settings,
            instances=[vars(source.instance) for source in self.sources],
            generated=not self.settings.has_instances,
            shards=[str(path) for path in shards],
        )
        return {"request": request, "shards": [str(path) for path in shards]}

    def _cut(self, stage: str, cluster: bool) -> list[Path]:
        settings, outputs = self.settings, []
        methods = [
            (task.name, task.method, task.limits and task.limits.model_dump())
            for task in STAGES[stage].tasks(settings)
        ]
        common = [READER_VERSION, methods, settings.pick(["limits", "store"]), self._nonce]
        cost, length = STAGES[stage].cost(settings), job_seconds(settings, stage) if cluster else 0
        shared = {"stage": stage, "settings": settings.model_dump(mode="json")}
        for bucket, sources in cut_shards(self.sources, cost, length).items():
            files = [(s.instance.name, s.instance.path, s.stamp) for s in sources]
            unfetched = {s.instance.name: why for s in sources if (why := s.instance.unfetched)}
            key = digest([common, files, *unfetched.items()])
            for earlier_runs in count():  # noqa: B007
                output = self.work / stage / f"{bucket}-{key}.jsonl"
                summary = read_summary(output)
                if not (summary and summary.retry):
                    break
                key = digest(key)
            if not output.with_suffix(".json").exists():
                job = (
                    shared | {"files": files, "unfetched": unfetched} | sizes(sources, earlier_runs)
                )
                write_text(output.with_suffix(".json"), json.dumps(job))
            outputs.append(output)
        return outputs

    def _worst_case(self) -> str:
        runs = len(self.sources) * self.settings.runtimes.runs
        limit = self.settings.run_limits.cpu_seconds
        hours = runs * limit / 3600
        return f"runtimes: {runs:,} runs of up to {limit:g} s; at worst {hours:,.2f} CPU hours"
