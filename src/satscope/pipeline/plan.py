"""Turn settings into the files that the workflow's rules connect.

A shard's files are named by a digest of its inputs' stamps, its methods and its limits, so a
change of any of them is a new file to Snakemake, whatever the dates on disk say.
"""

import atexit
import json
import shlex
import time
import zlib
from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from satscope.atomic import is_full, write_text
from satscope.errors import InputError
from satscope.features.settings import FeatureSettings
from satscope.formula.dimacs import READER_VERSION
from satscope.pipeline.instances import Instance, list_instances
from satscope.pipeline.outcomes import read_summary
from satscope.pipeline.prune import note_use
from satscope.pipeline.record import Record
from satscope.pipeline.resources import job_seconds, sizes
from satscope.pipeline.settings import Settings
from satscope.pipeline.shards import Source, cut_shards, file_stamp
from satscope.pipeline.stages import STAGES
from satscope.pipeline.track import track_files
from satscope.pipeline.worker import warm_up
from satscope.progress import say
from satscope.tables.store import digest

_PROBLEMS_SHOWN = 10


def _stamp(setting: str, file: Path | None) -> tuple[int, ...]:
    if not (stamp := file_stamp(str(file))):
        raise InputError(f"{setting}: there is no file at {file}")
    return stamp


class Plan:
    def __init__(self, config: Mapping[str, Any], runs: Callable[[], bool] = lambda: False) -> None:
        """`runs` tells, while planning, whether jobs will run; only then are files downloaded."""
        self._runs = runs
        self.settings = Settings.parse(config)
        self.results = self.settings.results
        self.work = self.results / "work"
        self._nonce = time.time_ns() if self.settings.recompute else 0
        self._requested: set[str] = set()
        self._shards: dict[str, dict[Path, tuple[int, ...] | None]] = {}

    @cached_property
    def sources(self) -> list[Source]:
        if self.settings.paper.track and not self._instances:
            raise InputError(
                f"instances: this target needs CNF files of {self.settings.paper.track}; "
                "the target 'paper' does without"
            )
        return [Source.of(instance) for instance in self._instances]

    @cached_property
    def _instances(self) -> list[Instance]:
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
        self._requested.add(name)
        if not path.exists() or path.read_bytes() != text.encode():
            write_text(path, text)
        return str(path)

    def gathering(self, stage: str, cluster: bool = False) -> dict[str, Any]:
        """The inputs of the rule that gathers a stage's table; writes the shards' manifests."""
        if stage not in self._shards:
            self._shards[stage] = {p: file_stamp(str(p)) for p in self._cut(stage, cluster)}
            if stage == "runtimes" and None in self._shards[stage].values():
                say(self._worst_case())
        shards = self._shards[stage]
        request = self.request(
            stage,
            *STAGES[stage].settings,
            instances=[vars(source.instance) for source in self.sources],
            generated=not self.settings.has_instances,
            shards=[str(path) for path in shards],
        )
        return {"request": request, "shards": [str(path) for path in shards]}

    def published(self) -> str:
        """The request for published runtimes, which follows every change of their file."""
        stamp = _stamp("runtimes.published", self.settings.runtimes.published)
        return self.request("runtimes", "runtimes.published", "runtimes.cutoff", stamp=stamp)

    def extra_features(self) -> str:
        """The request for the list of feature sets, which follows the user's files likewise."""
        stamps = [_stamp("extra_features", file) for file in self.settings.extra_features]
        return self.request("feature_sets", "extra_features", stamps=stamps)

    def paper_stages(self) -> list[str]:
        """What the paper's experiment measures, if any of the track's files is at hand."""
        paper = self.settings.paper
        if not paper.track:
            raise InputError("this target needs a preset; `satscope config --help` names them")
        return ["features", "covers", *["evolution"] * paper.evolution] if self._instances else []

    def paper(self) -> str:
        """The request for the paper's experiment, which follows the scenario and the runtimes."""
        stages, scenario = self.paper_stages(), self.settings.paper.scenario
        files = [self.settings.runtimes.published, *sorted(scenario.iterdir() if scenario else ())]
        used = ("results", "seed", "paper", "runtimes", "classification", "portfolio")
        stamps = [file_stamp(str(file)) for file in files if file]
        return self.request("paper", *used, stages=stages, stamps=stamps)

    def selection(self) -> str:
        """The request for the selection study, which follows the scenario's files likewise."""
        from satscope.pipeline.selection import checked_files

        section = self.settings.selection
        files = checked_files(section.scenario, section.selectors)
        stamps = [file_stamp(str(file)) for file in files]
        names = ("seed", "selection.scenario", "selection.selectors")
        return self.request("selection", *names, stamps=stamps)

    def tuning(self) -> str:
        """The request for the tuning study, which follows the instances and the solver's binary."""
        from satscope.pipeline.tuning.bench import tunable

        solver, own = tunable(self.settings), self.sources if self.settings.has_instances else []
        return self.request(
            "tuning",
            *("results", "store", "recompute", "limits", "tuning", *FeatureSettings.model_fields),
            solver=solver.identity(solver.space.default),
            instances=[vars(source.instance) | {"stamp": source.stamp} for source in own],
            formulas=str(self.work / "tuning" / "formulas"),
        )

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
            key = digest([common, files])
            for earlier_runs in count():  # noqa: B007
                output = self.work / stage / f"{bucket}-{key}.jsonl"
                summary = read_summary(output)
                if not (summary and summary.retry):
                    break
                key = digest(key)
            if not output.with_suffix(".json").exists():
                job = shared | {"files": files} | sizes(sources, earlier_runs)
                write_text(output.with_suffix(".json"), json.dumps(job))
            outputs.append(output)
        return outputs

    def _worst_case(self) -> str:
        runs = len(self.sources) * self.settings.runtimes.runs
        limit = self.settings.run_limits.cpu_seconds
        hours = runs * limit / 3600
        return f"runtimes: {runs:,} runs of up to {limit:g} s; at worst {hours:,.2f} CPU hours"

    def start(self) -> None:
        """Record the run, and compile the kernels once, before the jobs fan out."""
        atexit.register(self._explain_early_end)
        shards = {stage: [path.stem for path in paths] for stage, paths in self._shards.items()}
        Record(self.settings.model_dump(mode="json"), str(Path.cwd()), shards).save(self.results)
        note_use(self.settings)
        for stage, outputs in self._shards.items():
            if None in outputs.values():
                warm_up(STAGES[stage].tasks(self.settings), self.settings)

    def _explain_early_end(self) -> None:
        full = [p for p in (self.results, self.settings.store_folder) if p.is_dir() and is_full(p)]
        say(
            (f"The disk under {full[0]} is full. Free some space first. " if full else "")
            + "The run ended early, and every finished result is stored. Repeat the command to "
            f"go on, or see what there is with `satscope report {shlex.quote(str(self.results))}`."
        )

    def finish(self) -> None:
        """Delete the shard files of earlier plans, whose results stay in the store, and sum up."""
        atexit.unregister(self._explain_early_end)
        say("\n".join(self._closing_lines()))
        for stage, outputs in self._shards.items():
            current = {output.stem for output in outputs}
            for path in (self.work / stage).iterdir():
                if path.stem not in current:
                    path.unlink(missing_ok=True)

    def _closing_lines(self) -> list[str]:
        """What each stage computed, and every instance that has no result."""
        lines, retry = [], False
        problems: dict[str, None] = {}
        for stage, outputs in self._shards.items():
            computed = 0
            for output, stamp in outputs.items():
                if summary := read_summary(output):
                    computed += summary.computed if file_stamp(str(output)) != stamp else 0
                    problems |= dict.fromkeys(summary.problems)
                    retry |= summary.retry
            lines.append(f"{stage}: computed {computed} of {len(self.sources)} instances")
        for notes in sorted(self.work.glob("*.notes")):
            if notes.stem in self._requested:
                lines += notes.read_text(encoding="utf-8").splitlines()
        if unfetched := [i for i in (self._instances if self._shards else ()) if i.unfetched]:
            lines.append(f"{len(unfetched)} download(s) failed:")
            lines += [f"  {i.name}: {i.unfetched}" for i in unfetched[:_PROBLEMS_SHOWN]]
            retry = True
        if problems:
            lines.append(
                f"{len(problems)} problem(s); the tables give each a status and a message:"
            )
            lines += [f"  {problem}" for problem in list(problems)[:_PROBLEMS_SHOWN]]
        if retry:
            lines.append("Run the same command again to retry what failed or crashed.")
        return lines
