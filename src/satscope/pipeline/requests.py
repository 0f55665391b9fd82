"""The requests that follow files as well as settings: a change of either reruns the step."""

from pathlib import Path

from satscope.errors import InputError
from satscope.features.settings import FeatureSettings
from satscope.pipeline.plan import Plan
from satscope.pipeline.shards import file_stamp
from satscope.pipeline.tuning.bench import tunable


def published(plan: Plan) -> str:
    stamp = _stamp("runtimes.published", plan.settings.runtimes.published)
    return plan.request("runtimes", "runtimes.published", "runtimes.cutoff", stamp=stamp)


def extra_features(plan: Plan) -> str:
    stamps = [_stamp("extra_features", file) for file in plan.settings.extra_features]
    return plan.request("feature_sets", "extra_features", stamps=stamps)


def paper_stages(plan: Plan) -> list[str]:
    """What the paper's experiment measures, if any of the track's files is at hand."""
    paper = plan.settings.paper
    if not paper.track:
        raise InputError("this target needs a preset; `satscope config --help` names them")
    return ["features", "covers", *["evolution"] * paper.evolution] if plan.instances else []


def paper(plan: Plan) -> str:
    stages, scenario = paper_stages(plan), plan.settings.paper.scenario
    files = [plan.settings.runtimes.published, *sorted(scenario.iterdir() if scenario else ())]
    used = ("results", "seed", "paper", "runtimes", "classification", "portfolio")
    stamps = [file_stamp(str(file)) for file in files if file]
    return plan.request("paper", *used, stages=stages, stamps=stamps)


def selection(plan: Plan) -> str:
    from satscope.pipeline.selection import checked_files  # scikit-learn is slow to load

    section = plan.settings.selection
    files = checked_files(section.scenario, section.selectors)
    stamps = [file_stamp(str(file)) for file in files]
    names = ("seed", "selection.scenario", "selection.selectors")
    return plan.request("selection", *names, stamps=stamps)


def tuning(plan: Plan) -> str:
    solver, own = tunable(plan.settings), plan.sources if plan.settings.has_instances else []
    return plan.request(
        "tuning",
        *("results", "store", "recompute", "limits", "tuning", *FeatureSettings.model_fields),
        solver=solver.identity(solver.space.default),
        instances=[vars(source.instance) | {"stamp": source.stamp} for source in own],
        formulas=str(plan.work / "tuning" / "formulas"),
    )


def _stamp(setting: str, file: Path | None) -> tuple[int, ...]:
    if not (stamp := file_stamp(str(file))):
        raise InputError(f"{setting}: there is no file at {file}")
    return stamp
