"""What Snakemake's own process does before the first job and after the last."""

import atexit
import shlex
from pathlib import Path

from satscope.atomic import is_full
from satscope.pipeline.notes import read_notes
from satscope.pipeline.outcomes import read_summary
from satscope.pipeline.plan import Plan
from satscope.pipeline.prune import note_use
from satscope.pipeline.record import Record
from satscope.pipeline.shards import file_stamp
from satscope.pipeline.stages import STAGES
from satscope.pipeline.worker import warm_up
from satscope.progress import say

_PROBLEMS_SHOWN = 10


def start(plan: Plan) -> None:
    """Record the run, and compile the kernels once, before the jobs fan out."""
    atexit.register(_explain_early_end, plan)
    shards = {stage: [path.stem for path in paths] for stage, paths in plan.shards.items()}
    Record(plan.settings.model_dump(mode="json"), str(Path.cwd()), shards).save(plan.results)
    note_use(plan.settings)
    for stage, outputs in plan.shards.items():
        if None in outputs.values():
            warm_up(STAGES[stage].tasks(plan.settings), plan.settings)


def _explain_early_end(plan: Plan) -> None:
    full = [p for p in (plan.results, plan.settings.store_folder) if p.is_dir() and is_full(p)]
    say(
        (f"The disk under {full[0]} is full. Free some space first. " if full else "")
        + "The run ended early, and every finished result is stored. Repeat the command to "
        f"go on, or see what there is with `satscope report {shlex.quote(str(plan.results))}`."
    )


def finish(plan: Plan) -> None:
    """Delete the shard files of earlier plans, whose results stay in the store, and sum up."""
    atexit.unregister(_explain_early_end)
    say("\n".join(_closing_lines(plan)))
    for stage, outputs in plan.shards.items():
        current = {output.stem for output in outputs}
        for path in (plan.work / stage).iterdir():
            if path.stem not in current:
                path.unlink(missing_ok=True)


def _closing_lines(plan: Plan) -> list[str]:
    """What each stage and study computed, and every instance that has no result."""
    lines, retry = [], bool(plan.shards) and any(each.unfetched for each in plan.instances)
    problems: dict[str, None] = {}
    for stage, outputs in plan.shards.items():
        computed = 0
        for output, stamp in outputs.items():
            if summary := read_summary(output):
                computed += summary.computed if file_stamp(str(output)) != stamp else 0
                problems |= dict.fromkeys(summary.problems)
                retry |= summary.retry
        lines.append(f"{stage}: computed {computed} of {len(plan.sources)} instances")
    for notes in sorted(plan.work.glob("*.notes")):
        if notes.stem in plan.requested:
            lines += read_notes(notes)
    if problems:
        lines.append(f"{len(problems)} problem(s); the tables give each a status and a message:")
        lines += [f"  {problem}" for problem in list(problems)[:_PROBLEMS_SHOWN]]
    if retry:
        lines.append("Run the same command again to retry what failed or crashed.")
    return lines
