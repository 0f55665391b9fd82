import json
import shutil
from itertools import product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import yaml
from helpers import satscope
from scipy.stats import chisquare

from satscope.errors import InputError
from satscope.formula.generators.recipe import generate
from satscope.pipeline import landscape
from satscope.pipeline.launch import workflow_folder
from satscope.pipeline.notes import read_notes
from satscope.pipeline.plan import Plan
from satscope.pipeline.prune import note_use, prune_store
from satscope.pipeline.record import Record
from satscope.pipeline.settings import Settings
from satscope.report.landscape import page
from satscope.solvers.asat import Asat
from satscope.solvers.tempering import Tempering, first_flips
from satscope.studies.landscape.bias import multiplicities
from satscope.studies.landscape.experiments import EXPERIMENTS
from satscope.studies.landscape.fits import frozen_limits, peaks
from satscope.tables.parquet import read_table

TINY = {"variables": [12], "ratios": [3.0, 10.0], "formulas": 2}


def brute_force(seed, ratio=3.0):
    """A formula of 12 variables, and its clusters as arrays."""
    formula = generate("random", variables=12, ratio=ratio, seed=seed)
    every = np.array(list(product([False, True], repeat=12)))
    literals = formula.literals.reshape(-1, 3)
    every = every[(every[:, abs(literals) - 1] == (literals > 0)).any(axis=2).all(axis=1)]
    graph = nx.from_numpy_array((every[:, None] != every).sum(axis=2) == 1)
    return formula, [every[list(part)] for part in nx.connected_components(graph)]


def run(folder, finished=0, **section):
    """The jobs of the target, without Snakemake. Returns the tables and the closing line.

    The first shares are `finished` already, as after an interruption.
    """
    plan = Plan({"results": folder, "landscape": dict.fromkeys(EXPERIMENTS, TINY) | section})
    request = folder / plan.request("landscape", "seed", "survey", "landscape")
    shares = [folder / f"{share}.json" for share in range(plan.settings.landscape.jobs)]
    Record(plan.settings.model_dump(mode="json"), str(folder), {}).save(folder)
    for share, output in list(enumerate(shares))[finished:]:
        landscape.run_share(request, share, output)
    landscape.gather(request, folder / "tables", shares)
    note_use(plan.settings)
    tables = {path.stem: read_table(path).rows for path in (folder / "tables").iterdir()}
    return tables, request.with_suffix(".notes").read_text()


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("landscape")
    return folder, run(folder)[0]


@pytest.mark.parametrize("seed", range(3))
def test_tempering_is_uniform_on_a_small_formula(seed):
    formula, clusters = brute_force(seed)
    every, tempering = np.concatenate(clusters), Tempering(Asat(formula).index, seed)
    assert chisquare(multiplicities(every, tempering.sample(400 * len(every))[::20])).pvalue > 1e-3
    assert tempering.temperatures[0] == 0.1
    assert tempering.swap_rates.min() > 0.3


def test_tempering_gives_up_where_there_is_no_solution():
    formula, clusters = brute_force(0, ratio=10)
    assert not clusters and not len(Tempering(Asat(formula).index).sample(5))


@pytest.mark.parametrize("seed", range(4))
def test_a_long_walk_flips_all_but_the_frozen_variables(seed):
    formula, clusters = brute_force(seed, ratio=3.5)
    for members in clusters:
        flipped = first_flips(Asat(formula).index, members[0], 5000, seed)
        assert ((flipped == 0) == (members == members[0]).all(axis=0)).all()


def test_the_experiments_agree_with_brute_force(whole):
    for seed in range(2):
        _, clusters = brute_force(seed)
        sizes, every = sorted(map(len, clusters)), np.concatenate(clusters)
        rows = {n[10:]: t[t["seed"] == seed] for n, t in whole[1].items() if "seed" in t}
        assert sorted(rows["sizes"]["counted"]) == sizes
        assert rows["complexity"]["complexity"].item() == pytest.approx(np.log(len(sizes)) / 12)
        assert rows["complexity"]["largest_weight"].item() == pytest.approx(sizes[-1] / len(every))
        assert set(rows["bias"]["solutions"]) == {len(every)}
        mean = rows["overlaps"]["overlap"] @ rows["overlaps"]["share"]
        assert mean == pytest.approx((every[:, None] == every).mean(), abs=0.02)
        assert rows["paths"].groupby("added")["found"].sum().is_monotonic_increasing
        assert rows["paths"].query("distance == 1").eval("found == pairs").all()
    assert set(whole[1]["landscape"].query("ratio == 10")["status"]) == {"unsatisfiable"}


def test_only_new_points_are_computed_and_sharing_changes_nothing(whole, tmp_path):
    names = ["paths", "frozen"]
    run(tmp_path, experiments=names, jobs=1, frozen=TINY | {"formulas": 1})
    tables, note = run(tmp_path, experiments=names, jobs=3)
    assert "computed 2 of 8 results" in note
    for name in names:
        pd.testing.assert_frame_equal(tables[f"landscape_{name}"], whole[1][f"landscape_{name}"])


def test_what_an_earlier_run_finished_does_not_count_as_computed(tmp_path):
    section = {"experiments": "frozen", "frozen_sweeps": 4, "jobs": 4}
    assert "computed 4 of 4" in run(tmp_path, **section)[1]
    shutil.rmtree(tmp_path / "store")
    assert "computed 1 of 4" in run(tmp_path, finished=3, **section)[1]
    Record.load(tmp_path).save(tmp_path)
    assert "computed 0 of 4" in read_notes(tmp_path / "work" / "landscape.notes")[0]


def test_pruning_keeps_what_the_settings_use(tmp_path):
    run(tmp_path, experiments="frozen", frozen_sweeps=4)
    run(tmp_path, experiments="frozen", frozen_sweeps=8)
    (row,) = prune_store(tmp_path, delete=True)
    assert (row["kept"], row["unused"]) == (4, 4)
    assert "computed 0 of" in run(tmp_path, experiments="frozen", frozen_sweeps=8)[1]


def test_the_peak_of_a_parabola_is_found_without_the_incomplete_surveys():
    rows = pd.DataFrame(product([3.0, 3.4, 3.6, 4.0], range(5)), columns=["ratio", "seed"])
    rows = rows.assign(variables=9, status="complete", complexity=1 - (rows["ratio"] - 3.55) ** 2)
    rows.loc[0, ["status", "complexity"]] = "incomplete", 100
    assert peaks(rows)[["peak", "inside"]].iloc[0].tolist() == [pytest.approx(3.55), True]
    assert not peaks(rows[rows["ratio"] < 3.5])["inside"].item()


def test_the_frozen_limit_is_recovered_or_left_open():
    rows = pd.DataFrame({"variables": 9, "ratio": 4.2, "sweeps": 2 ** np.arange(12)})
    levelling = rows.assign(frozen=0.3 + 0.5 * rows["sweeps"] ** -0.4)
    assert frozen_limits(levelling)["limit"].item() == pytest.approx(0.3, abs=0.005)
    assert "limit" not in frozen_limits(rows.assign(frozen=1 - 0.05 * np.log(rows["sweeps"])))


def test_the_page_says_what_it_leaves_out(whole, monkeypatch):
    monkeypatch.setattr("vl_convert.vegalite_to_pdf", lambda spec, **_: json.dumps(spec).encode())
    folder = whole[0]
    page.write_page(folder / "tables", folder / "page.html", folder / "paper")
    assert "Left out: 14 unsatisfiable." in (folder / "page.html").read_text()
    assert len(list(folder.glob("paper/*.pdf"))) == 10


def test_a_page_without_any_result_says_so(tmp_path):
    run(tmp_path, experiments="bias", bias=TINY | {"ratios": 10})
    page.write_page(tmp_path / "tables", tmp_path / "page.html", tmp_path / "paper")
    assert "No formula gave a result for bias." in (tmp_path / "page.html").read_text()


def test_the_target_needs_no_instances(tmp_path):
    done = satscope("run", "landscape", "-n", "--config", "landscape.jobs=3", cwd=tmp_path)
    assert done.returncode == 0 and (done.stdout + done.stderr).count("Exploring") == 3
    assert not list(tmp_path.rglob("*.cnf*"))


def test_settings_keep_the_other_defaults_and_name_a_misspelling():
    grid = Settings.parse({"landscape": {"frozen": {"variables": "64,32"}}}).landscape.frozen
    assert (grid.variables, grid.ratios) == ((32, 64), (4.2, 4.25))
    assert Settings().landscape.experiments == tuple(EXPERIMENTS)
    with pytest.raises(InputError, match="did you mean 'overlaps'"):
        Settings.parse({"landscape": {"experiments": "overlap"}})
    preset = yaml.safe_load((workflow_folder() / "presets/solution-space.yaml").read_text())
    assert max(Settings.parse(preset).landscape.frozen.variables) == 2048
