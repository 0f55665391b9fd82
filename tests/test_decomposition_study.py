"""The decomposition study, from instances to its tables and its page."""

import pandas as pd
import pytest
from helpers import satscope

from satscope import decompose, generate, write_dimacs
from satscope.pipeline.gather import write_stage
from satscope.pipeline.outcomes import Outcome
from satscope.pipeline.settings import Settings
from satscope.pipeline.stages import STAGES
from satscope.report.decomposition import distribution, radii, rivals
from satscope.report.run import Run
from satscope.studies.decomposition.comparisons import compare
from satscope.studies.decomposition.experiments import METHODS, VARIANTS
from satscope.tables.parquet import write_table
from satscope.tables.store import Result


def test_the_target_ends_in_a_page_despite_odd_instances(tmp_path):
    formulas = {
        f"random/{n}.cnf": generate("random", variables=50, clauses=220, seed=n) for n in range(5)
    }
    for name, formula in (formulas | {"z<b>/copy.cnf": formulas["random/0.cnf"]}).items():
        write_dimacs(formula, tmp_path / "cnf" / name)
    odd = {"cut": "p cnf 2 2\n1 x", "empty": "p cnf 0 0\n", "false": "p cnf 1 1\n0\n"}
    for name, text in odd.items():
        (tmp_path / f"cnf/z<b>/{name}.cnf").write_text(text)
    config = ["instances=cnf", "decomposition.hamming_radii=1,2", "decomposition.radius=2"]
    result = satscope("run", "decomposition", "--cores", 1, "--config", *config, cwd=tmp_path)
    assert result.returncode == 0, result.stderr

    run = Run(tmp_path / "results/tables")
    loop = run.rows("decomposition").query("method == 'decomposition'").set_index("instance")
    for name, formula in formulas.items():
        assert loop.unsatisfied[name] == decompose(formula, radius=2).unsatisfied
    assert set(run.rows("decomposition_radii").query("neighbourhood == 'hamming'").radius) == {1, 2}
    assert run.rows("decomposition_comparisons").formulas.max() == 7
    page = (tmp_path / "results/decomposition.html").read_text()
    for text in ("beats a random assignment", "missing for 1 instance", "leave out 1 copy"):
        assert text in page
    assert "z<b>" not in page


def test_a_setting_changes_only_the_results_that_use_it():
    def changed(**section):
        before, after = (
            {t.name: t.digest for t in STAGES["decomposition"].tasks(Settings.parse(given))}
            for given in ({}, {"decomposition": section})
        )
        return {name.partition("/")[2] for name in after if after[name] != before.get(name)}

    assert changed(conflicts=5) == {"cdcl/plain", "cdcl/greedy", "cdcl/decomposition"}
    assert changed(hamming_radii=[1, 9]) == {"radii/hamming/9"}
    assert changed(radius=2) == {"methods", "cdcl/decomposition"}
    assert changed(greedy_sweeps=2) == {"methods", "cdcl/greedy"}


@pytest.mark.parametrize(
    ("rival", "verdict"),
    [(399, "Decomposition helps CDCL."), (24, "does not help CDCL"), (99, "no evidence")],
)
def test_the_verdict_on_cdcl_follows_the_data(tmp_path, rival, verdict):
    names = list("abcdef")
    runs = [
        {"instance": name, "phases": phases, "status": "sat", "conflicts": conflicts, "seconds": 1}
        for name in names
        for phases, conflicts in (("decomposition", 99), ("plain", rival))
    ]
    tables = {
        "decomposition": pd.DataFrame(columns=["instance", "method", "satisfied_fraction"]),
        "decomposition_cdcl": pd.DataFrame(runs),
        "decomposition_instances": pd.DataFrame(
            {"instance": names, "counted": True, "kind": "dense"}
        ),
    }
    tables["decomposition_comparisons"] = compared = compare(tables, 0)
    row = compared.query("measure == 'conflicts'").iloc[0]
    assert [row.ours, row.gain, row.gain_low] == pytest.approx([100, *[(rival + 1) / 100 - 1] * 2])
    for name, rows in tables.items():
        write_table(tmp_path / f"{name}.parquet", rows, {"decomposition": {"conflicts": 1000}})
    assert verdict in rivals.with_cdcl(Run(tmp_path)).findings[0].headline


def stored(folder, **tables):
    for name, rows in tables.items():
        write_table(folder / f"{name}.parquet", rows, {})
    return Run(folder)


def test_too_few_formulas_are_not_called_a_tie(tmp_path):
    shares = dict.fromkeys(METHODS, 0.5) | {"decomposition": 1.0}
    tables = {
        "decomposition": pd.DataFrame(
            {"instance": "a", "method": list(shares), "satisfied_fraction": list(shares.values())}
        ),
        "decomposition_cdcl": pd.DataFrame(
            columns=["instance", "phases", "status", "conflicts", "seconds"]
        ),
        "decomposition_instances": pd.DataFrame(
            [{"instance": "a", "counted": True, "kind": "dense"}]
        ),
    }
    run = stored(tmp_path, **tables, decomposition_comparisons=compare(tables, 0))
    finding = rivals.alone(run).findings[1]
    assert "too few formulas" in finding.headline
    assert "+50.00 points" in finding.detail
    assert "no clear difference" not in finding.detail


def test_radii_are_compared_on_the_same_formulas_alone(tmp_path):
    def findings(**finished):
        rows = pd.DataFrame(
            {"instance": name, "radius": radius, "variant": variant}
            for name in finished
            for radius in finished[name]
            for variant in VARIANTS
        )
        rows["satisfied_fraction"] = rows["instance"].map({"a": 0.5, "b": 0.9})
        known = pd.DataFrame({"instance": ["a", "b"], "counted": True, "kind": "dense"})
        rows = rows.assign(neighbourhood="hamming", seconds=1)
        run = stored(tmp_path, decomposition_radii=rows, decomposition_instances=known)
        return radii.section(run).findings

    assert not findings(a=[1, 2], b=[2, 3])
    assert "1 to 2, it goes from 50.00% to 50.00%" in findings(a=[1, 2], b=[2])[0].detail
    assert "Hamming" not in findings(a=[2], b=[2])[0].detail


def test_tasks_that_ran_out_keep_their_rows_and_give_no_finding(tmp_path):
    settings = Settings.parse({})
    spent = {
        task.name: Result("timeout", "slow") for task in STAGES["decomposition"].tasks(settings)
    }
    outcome = Outcome("a", Result("ok", None, {"gbd_hash": "0", "variables": 1}), spent)
    job = {
        "instances": [{"name": "a", "family": None}],
        "settings": settings.pick(STAGES["decomposition"].settings),
        "generated": False,
    }
    write_stage("decomposition", job, [outcome], tmp_path / "decomposition.parquet")
    run = Run(tmp_path)
    assert list(run.rows("decomposition").status) == ["timeout"] * 6
    sections = (rivals.alone, rivals.with_cdcl, radii.section, distribution.section)
    assert not any(section(run).findings for section in sections)
