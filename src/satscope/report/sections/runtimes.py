"""Which solver solves what, and which runs went wrong."""

from collections.abc import Iterator

import pandas as pd

from satscope.report.blocks import Block, Column, Finding, Listing, Paragraph, Section
from satscope.report.run import Run
from satscope.report.sections.runtime_charts import cactus, scatter
from satscope.report.wording import count, listed, share
from satscope.tables.parquet import Table
from satscope.tables.repeats import median_runs
from satscope.tables.schema import SOLVED

_TITLE = "Runtimes"
_ENDINGS = {
    "sat": "SAT",
    "unsat": "UNSAT",
    "timeout": "Timeout",
    "memout": "Memout",
    "crash": "Crash",
    "wrong": "Wrong",
    "missing": "No result",
}
_RUN_COLUMNS = (
    Column("solver", "Solver"),
    Column("instance", "Instance"),
    Column("seed", "Seed", "d"),
    Column("status", "Status"),
    Column("message", "Cause"),
)


def section(run: Run) -> Section:
    table = run.table("runtimes")
    runs = table.rows
    if runs.empty:
        return Section(_TITLE)
    wrong = runs[runs["status"] == "wrong"]
    broken = runs[runs["status"].isin(["crash", "failed"])]
    cutoff = runs["cutoff"].max()
    results = _median_runs(runs, cutoff)
    ranking = _ranking(results, runs)
    blocks: list[Block] = [Paragraph(_method(table, cutoff))]
    if len(wrong):
        caption = "Each counts as unsolved, and its solver has no rank."
        blocks.append(Listing("wrong-answers", "Wrong answers", caption, _RUN_COLUMNS, wrong))
    blocks.append(_ranking_listing(ranking, results))
    if results["solved"].any():
        solvers = list(ranking["solver"])
        blocks += [cactus(results, solvers, cutoff), *scatter(results, solvers, cutoff)]
    if len(broken):
        caption = "A failed run is the machine’s fault, and the next run tries it again."
        blocks.append(Listing("crashes", "Crashed and failed runs", caption, _RUN_COLUMNS, broken))
    findings = [
        *_warnings(runs, wrong, broken),
        *_leaders(ranking, results, cutoff),
        *_gaps(results),
    ]
    return Section(_TITLE, findings, blocks)


def _median_runs(runs: pd.DataFrame, cutoff: float) -> pd.DataFrame:
    """A row for every instance and solver: the median run by PAR-2, or the worse of two."""
    key = ["instance", "solver"]
    runs = runs.assign(solved=runs["status"].isin(SOLVED))
    runs["par2"] = runs["cpu_seconds"].where(runs["solved"], 2 * cutoff)
    medians = median_runs(runs[runs["status"] != "failed"], key, ["par2"])
    pairs = pd.MultiIndex.from_product([runs[name].unique() for name in key], names=key)
    results = medians.set_index(key)[["status", "par2"]].reindex(pairs).reset_index()
    results = results.fillna({"status": "missing", "par2": 2 * cutoff})
    return results.assign(solved=results["status"].isin(SOLVED))


def _ranking(results: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    """A row a solver, the best first and those with a wrong answer last."""
    endings = results.groupby(["solver", "status"]).size().unstack(fill_value=0)
    ranking = results.groupby("solver").agg(solved=("solved", "sum"), par2=("par2", "mean"))
    ranking = ranking.join(endings.reindex(columns=list(_ENDINGS), fill_value=0))
    for status in ("crash", "wrong"):
        ranking[status] = runs[runs["status"] == status].groupby("solver")["instance"].nunique()
        ranking[status] = ranking[status].fillna(0).astype(int)
    versions = runs[["solver", "version"]].dropna().drop_duplicates()
    ranking["version"] = versions.groupby("solver")["version"].agg(", ".join)
    ranking["rank"] = ranking["par2"].where(ranking["wrong"] == 0).rank(method="min")
    return ranking.astype({"rank": "Int64"}).reset_index().sort_values(["rank", "par2", "solver"])


def _ranking_listing(ranking: pd.DataFrame, results: pd.DataFrame) -> Listing:
    answers_known = not (results["status"] == "solved").any()
    hidden = {"missing"} if answers_known else set(_ENDINGS)
    columns = [
        Column("rank", "Rank", "d"),
        Column("solver", "Solver"),
        Column("solved", "Solved", ",d"),
        Column("par2", "PAR-2 (s)", ",.3f" if ranking["par2"].max() < 100 else ",.1f"),
        *(
            Column(key, heading, ",d")
            for key, heading in _ENDINGS.items()
            if key not in hidden or ranking[key].any()
        ),
    ]
    if ranking["version"].notna().any():
        columns.append(Column("version", "Version", in_latex=False))
    caption = (
        f"Over {count(results['instance'].nunique(), 'instance')}. PAR-2 is the mean CPU time, "
        "with an unsolved instance at twice the limit."
    )
    return Listing("solver-ranking", "The solvers by PAR-2", caption, columns, ranking)


def _method(table: Table, cutoff: float) -> str:
    runs = table.rows
    if source := table.about.get("published"):
        text = f"These times were published, not measured here: they come from {source}."
    else:
        hosts = count(runs["host"].nunique(), "host")
        text = f"{count(len(runs), 'run')} on {hosts}"
        models = listed(sorted(runs["cpu_model"].dropna().unique()))
        text += f" ({models})." if models else "."
        for status, witness in (("sat", "model"), ("unsat", "proof")):
            checked = runs.loc[runs["status"] == status, "checked"].fillna(False)
            if len(checked):
                text += f" {share(checked)} {status.upper()} answers have a checked {witness}."
    text += f" The limit is {cutoff:,g} s."
    if runs.duplicated(["instance", "solver"]).any():
        text += (
            " Where a solver ran more than once on an instance, its median run counts, or the "
            "worse of the middle two. A crash or wrong answer in any run is counted."
        )
    return text


def _warnings(runs: pd.DataFrame, wrong: pd.DataFrame, broken: pd.DataFrame) -> Iterator[Finding]:
    if len(wrong):
        first = wrong.fillna({"message": "no cause recorded"}).iloc[0]
        yield Finding(
            f"{count(len(wrong), 'run')} gave a wrong answer: {_tally(wrong['solver'])}.",
            f"The first is {first['solver']} on {first['instance']} ({first['message']}). "
            "Trust no time of a solver that answers wrongly.",
            "alarm",
        )
    if len(broken):
        yield Finding(
            f"{len(broken):,} of {count(len(runs), 'solver run')} crashed or failed.",
            f"By solver: {_tally(broken['solver'])}.",
            "caveat",
        )
    if runs["cpu_model"].nunique() > 1:
        yield Finding(
            f"The runs come from {runs['cpu_model'].nunique()} CPU models, so their times may not "
            "be comparable.",
            f"Runs by model: {_tally(runs['cpu_model'])}.",
            "caveat",
        )


def _tally(names: "pd.Series[str]") -> str:
    return listed(f"{name} ({runs:,})" for name, runs in names.value_counts().items())


def _gaps(results: pd.DataFrame) -> Iterator[Finding]:
    missing = results.loc[results["status"] == "missing", "solver"]
    if len(missing):
        yield Finding(
            f"{len(missing):,} of {count(len(results), 'pair')} of solver and instance have no "
            "result, and count as unsolved.",
            f"That lowers the rank of {_tally(missing)}.",
            "caveat",
        )


def _leaders(ranking: pd.DataFrame, results: pd.DataFrame, cutoff: float) -> Iterator[Finding]:
    if not results["solved"].any():
        yield Finding(f"No solver solved an instance within {cutoff:,g} s.")
        return
    instances = results.groupby("instance")
    total = count(instances.ngroups, "instance")
    ranked = ranking.dropna(subset="rank")
    if len(ranked):
        best = ranked.iloc[0]
        lead = " leads by PAR-2, and" if len(ranking) > 1 else ""
        yield Finding(
            f"{best['solver']}{lead} solves {best['solved']:,} of {total} within {cutoff:,g} s.",
            f"PAR-2: {listed(f'{row.solver} {row.par2:,.3f} s' for row in ranked.itertuples())}.",
        )
    if len(ranking) > 1:
        solvers = instances["solved"].sum()
        yield Finding(
            f"Together the {len(ranking)} solvers solve {(solvers > 0).sum():,} of {total}.",
            f"Solved by all: {(solvers == len(ranking)).sum():,}; by only one: "
            f"{(solvers == 1).sum():,}. The virtual best solver, which takes the fastest on each "
            f"instance, has a PAR-2 of {instances['par2'].min().mean():,.3f} s.",
        )
