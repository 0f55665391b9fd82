import csv
import html
import re

import numpy as np
import pandas as pd
import pytest

from satscope.errors import InputError
from satscope.report.blocks import Column, Figure, Listing, Section
from satscope.report.claims import Claim
from satscope.report.latex import escape
from satscope.report.page import SECTIONS, publish, write_report
from satscope.report.run import Run
from satscope.report.sections import structure
from satscope.studies.classification import classify_families
from satscope.studies.settings import ClassificationSettings
from satscope.tables.parquet import write_table
from satscope.tables.schema import SCHEMAS
from satscope.tables.spreadsheet import as_text

FIVE = ["alpha", "modularity", "dim_vig", "dim_cvig", "clause_variable_ratio"]
SCHEMA = {
    **SCHEMAS["features"],
    **dict.fromkeys(FIVE, float),
    **dict.fromkeys(["self_similarity_vig", "self_similarity_cvig"], str),
}
SETTINGS = {"seed": 7, "instances": None, "structure": {"fit_radius": 6}}
STEPS = {
    "checkpoint": [0, 0, 100, 100],
    "added": ["learnt", "random"] * 2,
    "status": "ok",
    "dim_vig": [2, 2, 2.1, 3],
}
AWKWARD = [
    "</script><b id=injected>bold</b><!--",
    r"[1] a_b & 50% $x^2$ #{ \relax ~",
    "*star",
    "=1+1",
    "constructor",
    'it\'s "quoted" \\ datum.x',
    "Ansótegui 中文 \x07",
]


def features(families, each=3):
    names = [(family, number) for family in families for number in range(each)]
    centres = np.repeat(np.arange(len(families)), each)[:, None]
    values = 4 + centres + np.random.default_rng(0).random((len(names), 5)) / 10
    return pd.DataFrame(values, columns=FIVE).assign(
        instance=[f"{family}/{number}.cnf" for family, number in names],
        family=[family for family, _ in names],
        gbd_hash=[f"{number:032x}" for number in range(len(names))],
        status="ok",
        variables=1000,
        clauses=4200,
        read_seconds=0.01,
        self_similarity_vig="not self-similar",
        self_similarity_cvig="undetermined",
    )


def write_run(folder, rows, curve=(1000, 90, 8, 1), generated=False):
    tables = folder / "tables"
    about = {"generated": generated, "versions": {"numba": "0.62.1"}}
    write_table(tables / "features.parquet", rows, SETTINGS, schema=SCHEMA, about=about)
    points = [
        (instance, graph, radius, circles)
        for instance in rows.instance[rows.status == "ok"]
        for graph in ("vig", "cvig")
        for radius, circles in enumerate(curve, 1)
    ]
    covers = pd.DataFrame(points, columns=list(SCHEMAS["covers"]))
    write_table(tables / "covers.parquet", covers, SETTINGS)
    settings = ClassificationSettings(forest_trees=50, leave_one_out_limit=0, folds=3)
    for name, table in classify_families(rows, settings).tables().items():
        write_table(tables / f"{name}.parquet", table, SETTINGS)
    return tables


def report(folder, rows, **options):
    write_report(write_run(folder, rows, **options), folder / "report.html", folder / "paper")
    return folder


def findings(folder):
    page = (folder / "report.html").read_text()
    return html.unescape(re.search(r'<section id="findings">(.*?)</section>', page, re.S)[1])


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    rows = pd.concat([features(AWKWARD, each=6), features(["lonely", "broken"], each=1)])
    rows = rows.reset_index(drop=True).assign(gbd_hash=lambda rows: rows.index.astype(str))
    rows.loc[0, "modularity"] = -0.25
    rows.loc[43, [*FIVE, "gbd_hash", "variables", "clauses"]] = None
    rows.loc[43, ["status", "message"]] = "refused", "broken/0.cnf: line 3: '<x>' is no literal"
    folder = tmp_path_factory.mktemp("report")
    runs = pd.DataFrame({"instance": rows.instance[:43]}).merge(
        pd.Series(AWKWARD, name="solver"), "cross"
    )
    runs = runs.assign(status="sat", cpu_seconds=runs.index % 11 / 10, cutoff=2.0)
    runs.loc[0, ["status", "message"]] = "wrong", AWKWARD[0]
    write_table(folder / "tables/runtimes.parquet", runs, SETTINGS)
    steps = runs[["instance"]].drop_duplicates().merge(pd.DataFrame(STEPS), "cross")
    write_table(folder / "tables/evolution.parquet", steps, {"evolution": {"clauses": "alive"}})
    return report(folder, rows, generated=True)


def test_wrong_answers_and_caveats_lead_the_findings(full):
    text = findings(full)
    phrases = [
        "a wrong answer",
        "instances are generated",
        "missing for 1 of 44",
        "44 instances in 9 families",
    ]
    assert sorted(phrases, key=text.index) == phrases


def test_the_findings_are_those_of_the_tables(full):
    text = findings(full)
    accuracy = Run(full / "tables").rows("classification").accuracy[0]
    assert f"one of 7 families for {accuracy:.1%} of 42 formulas" in text
    assert "better than formula size alone" in text
    assert "extra trees rely most on" in text
    assert "Too small to evaluate: broken and lonely" in text
    assert "optimistic" in text


def test_every_claim_has_one_row_with_a_verdict(full):
    claims = pd.read_csv(full / "paper/claims.csv", index_col="claim")
    assert list(claims.index) == [claim.value for claim in Claim]
    verdicts = {Claim(claim): verdict for claim, verdict in claims.verdict.items()}
    assert verdicts[Claim.SELF_SIMILAR] == verdicts[Claim.DIMENSION] == "differs"
    assert verdicts[Claim.CLASSIFIES] == verdicts[Claim.LESS_THAN_CONTROL] == "agrees"
    assert verdicts[Claim.CVIG_BETTER] == "inconclusive"
    assert verdicts[Claim.BELOW_RANDOM] == verdicts[Claim.SELECTS_LIKE_SATZILLA] == "not tested"
    assert all(findings(full).count(found) == 1 for found in claims.found[claims.detail.notna()])


@pytest.mark.parametrize(
    ("families", "verdict"),
    [(["a", "uf250"], "agrees"), (["Random-3", "a"], "differs"), (["a", "ufo"], "not tested")],
)
def test_random_families_are_compared_with_the_others(tmp_path, families, verdict):
    write_table(tmp_path / "features.parquet", features(families, each=6), SETTINGS, schema=SCHEMA)
    kinds = {finding.claim: finding.kind for finding in structure.section(Run(tmp_path)).findings}
    assert kinds[Claim.BELOW_RANDOM] == verdict


def test_the_finding_on_long_clauses_names_the_file_that_counts_them(tmp_path):
    rows = features(["a"]).assign(long_clauses=[0, 4, 0])
    schema = SCHEMA | {"long_clauses": int}
    write_table(tmp_path / "features.parquet", rows, SETTINGS, schema=schema)
    finding = structure.section(Run(tmp_path)).findings[-1]
    assert finding.headline == "The graphs of 1 instance leave out long clauses."
    column, file = re.search(r"column (\w+) of (\S+)", finding.detail).groups()
    assert pd.read_parquet(tmp_path / file)[column].sum() == 4


def test_each_table_and_figure_of_the_page_has_its_files(full):
    blocks = re.findall(r'id="(table|figure)-([\w-]+)"', (full / "report.html").read_text())
    suffixes = {"table": ["tex", "csv"], "figure": ["pdf"]}
    expected = [f"{name}.{suffix}" for kind, name in blocks for suffix in suffixes[kind]]
    assert sorted(path.name for path in (full / "paper").glob("[!.]*")) == sorted(expected)
    assert {"covers-log-log.pdf", "confusion.pdf", "problems.tex", "settings.csv"} < set(expected)
    assert all(path.read_bytes().startswith(b"%PDF") for path in (full / "paper").glob("*.pdf"))


def test_csv_keeps_text_as_text_and_numbers_as_numbers(full):
    with (full / "paper/instances.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["family"] for row in rows} > {*AWKWARD, "'=1+1"} - {"=1+1"}
    assert rows[0]["modularity"] == "-0.25"


@pytest.mark.parametrize("cell", ["=1", "+1", "-x", "@sum", " =1", "\tx"])
def test_a_cell_that_a_spreadsheet_would_evaluate_is_quoted(cell):
    assert as_text(cell) == f"'{cell}"
    assert as_text(f"a{cell}") == f"a{cell}"


def test_latex_spells_what_it_cannot_print():
    assert escape("Ansótegui--中") == r"Ans\'{o}tegui-{}-(U+4E2D)"


UNDEFINED = dict.fromkeys([*FIVE, "self_similarity_vig", "self_similarity_cvig"])
UNREAD = {"status": "refused", "message": "no header", "gbd_hash": None, "variables": None}


@pytest.mark.parametrize(
    ("rows", "curve", "phrase"),
    [
        (features(["a"], each=1), [1], "in one family, and it takes two"),
        (features(["a", "b"], each=1), [], "two families with at least"),
        (features(["a", "b"]).assign(**UNDEFINED, **UNREAD), [], "None could be read"),
        (features(["a"]).assign(family=None, alpha=None), [9, 1], "No instance has a family"),
        (features(["a"], each=1).assign(**UNDEFINED, variables=0, clauses=0), [0], "0 variables"),
    ],
    ids=["one instance", "small families", "all refused", "no family or alpha", "empty formula"],
)
def test_a_degenerate_run_is_explained(tmp_path, rows, curve, phrase):
    text = findings(report(tmp_path, rows, curve=curve))
    assert phrase in text
    assert not re.search(r"\bnan\b|<NA>|generated", text)


def test_charts_of_a_large_run_show_a_sample_of_every_family_and_say_so(tmp_path):
    rows = features(["big"], each=3000)
    rows.loc[0, "family"] = "rare"
    run = Run(write_run(tmp_path, rows))
    blocks = [
        block for section, table in SECTIONS if run.has(table) for block in section(run).blocks
    ]
    figures = [block for block in blocks if isinstance(block, Figure)]
    assert len(figures) == 3
    for figure in figures:
        assert len(figure.rows) <= 1200
        assert set(figure.rows.family) == {"big", "rare"}
        assert "of the 3,000 instances" in figure.caption


def test_only_our_own_untouched_stale_files_are_deleted(tmp_path):
    def write(page, *names):
        rows = pd.DataFrame({"x": ["y"]})
        listings = [Listing(name, name, "", [Column("x", "x")], rows) for name in names]
        publish("", "", [Section("", blocks=listings)], tmp_path / page, paper)

    paper = tmp_path / "paper"
    write("report.html", "old")
    write("tuning.html", "tuned")
    for mine in (paper / "old.tex", paper / "mine.csv"):
        mine.write_text("my own work")
    write("report.html", "new")
    left = {path.name for path in paper.glob("[!.]*")}
    assert left == {"old.tex", "mine.csv", "new.tex", "new.csv", "tuned.tex", "tuned.csv"}


def test_a_folder_without_tables_is_an_error(tmp_path):
    with pytest.raises(InputError, match=r"features\.parquet"):
        write_report(tmp_path, tmp_path / "report.html", tmp_path / "paper")
