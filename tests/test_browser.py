"""Every page, built from seeded tables of 72 families, in Chromium at a laptop's width."""

import csv
import functools
import html
import itertools
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import altair as alt
import numpy as np
import pandas as pd
import pytest
import vl_convert

import satscope
from satscope.report import charts, rules, selection
from satscope.report.blocks import Figure, Section
from satscope.report.decomposition import page as decomposition
from satscope.report.experiment import write_experiment
from satscope.report.landscape import page as landscape
from satscope.report.markup import to_html
from satscope.report.page import write_report
from satscope.report.summary import summarise
from satscope.report.tuning import page as tuning
from satscope.studies.classification import classify_families
from satscope.studies.feature_sets import THE_FIVE
from satscope.studies.portfolio import evaluate_portfolio
from satscope.studies.settings import ClassificationSettings, PortfolioSettings
from satscope.tables.parquet import write_table
from satscope.tables.schema import SCHEMAS

MARKUP = "</script><b id=injected>bold</b><!--"
TEX = r"[1] a_b & 50% $x^2$ #{ \relax ~"
FORMULA = "=1+1"
AWKWARD = [MARKUP, TEX, FORMULA, "*star", "constructor", 'it\'s "so" \\ datum.x', "Ansó 中文 \x07"]
FAMILIES = [*AWKWARD, *(f"{n}-{'hardware-model-checking'[: 3 + n % 21]}" for n in range(65))]
INSTANCES = pd.DataFrame(
    [(f"{family}/{n}.cnf", family) for family in FAMILIES for n in range(2)],
    columns=["instance", "family"],
).assign(gbd_hash=lambda rows: rows.index.astype(str))
NAMES = INSTANCES[["instance"]]
SETTINGS = {
    "instances": MARKUP,
    "structure": {"fit_radius": 6},
    "evolution": {"clauses": "alive"},
    "decomposition": {"conflicts": 10_000},
    "paper": {"track": MARKUP, "size": None, "scenario": None},
}
FEATURES = (
    SCHEMAS["features"]
    | dict.fromkeys([*THE_FIVE.columns, *THE_FIVE.costs], float)
    | dict.fromkeys(["self_similarity_vig", "self_similarity_cvig"], str)
)
OKABE_ITO = {"#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#000000"}
NEUTRAL = {"#b4bac2", "#57606a", "black", "white", "none", "transparent"}

AUDIT = r"""
while (!document.body.dataset.drawn) await new Promise((resume) => setTimeout(resume, 10));
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const shown = (text) => text.textContent.trim() && text.getAttribute("opacity") !== "0";
const faults = { undrawn: [], untitled: [], wide: [], overlapping: [], tiny: [], colour_alone: [] };
const colours = new Set();

// A text's box without the blank above and below its letters.
function ink(text) {
  const { left, right, top, bottom } = text.getBoundingClientRect();
  const blank = 0.15 * parseFloat(text.getAttribute("font-size"));
  const [x, y] = /rotate/.test(text.getAttribute("transform")) ? [blank, 0] : [0, blank];
  return { left: left + x, right: right - x, top: top + y, bottom: bottom - y, text };
}
const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

for (const chart of all(".chart")) {
  const fault = (kind, what) => faults[kind].push(`${chart.id}: ${what}`);
  const marks = all(".role-mark > *", chart).map((mark) => mark.getBoundingClientRect());
  if (!marks.some((box) => box.width && box.height)) fault("undrawn", "no mark");
  for (const axis of all(".role-axis", chart)) {
    const labels = all(".role-axis-label text", axis).filter(shown).map((t) => t.textContent);
    const numeric = labels.length && labels.every((label) => /^[−\d.,e+-]+[%kMGmµ]?$/.test(label));
    if (numeric && !axis.querySelector(".role-axis-title")) fault("untitled", labels);
  }
  const boxes = all("svg text", chart).filter(shown).map(ink);
  boxes.forEach((box, at) => {
    const other = boxes.slice(0, at).find((earlier) => meet(box, earlier));
    if (other) fault("overlapping", `${box.text.textContent} | ${other.text.textContent}`);
    if (parseFloat(box.text.getAttribute("font-size")) < 9) fault("tiny", box.text.textContent);
  });
  for (const legend of all(".role-legend", chart)) {
    const looks = all(".role-legend-symbol path", legend).map((symbol) => [
      symbol.getAttribute("d"),
      symbol.getAttribute("stroke-dasharray"),
      symbol.outerHTML.includes("#b4bac2"), // the pale grey of "others" differs in lightness
    ].join());
    if (new Set(looks).size < looks.length) fault("colour_alone", legend.textContent);
  }
  // A heat map varies in lightness, and has a gradient as its legend.
  const heat = chart.querySelector(".role-legend-gradient");
  for (const mark of all(heat ? ".role-mark:not(.mark-rect) > *" : ".role-mark > *", chart))
    for (const paint of ["fill", "stroke"]) colours.add(mark.getAttribute(paint) ?? "none");
}
for (const box of [document.documentElement, ...all("nav, .scroll")])
  if (box.scrollWidth > box.clientWidth)
    faults.wide.push(`${box.closest("figure")?.id ?? box.tagName}: ${box.scrollWidth} px`);
const seen = {
  ...faults,
  colours: [...colours],
  charts: all(".chart").length,
  requests: performance.getEntriesByType("resource").map((entry) => entry.name),
  links: all("[src], [href]").map((node) => node.getAttribute("src") ?? node.getAttribute("href")),
  injected: all("#injected").length,
  texts: [...new Set(all("h1, td, svg text").map((node) => node.textContent))],
};

const table = document.querySelector("#table-instances");
if (table) {
  const alpha = all("th", table).find((heading) => heading.textContent === "α");
  alpha.click();
  alpha.click();
  seen.largest = table.querySelector("td").textContent;
  table.querySelector("input").value = "INJECTED";
  table.querySelector("input").dispatchEvent(new Event("input"));
  seen.filtered = table.querySelector("output").value;
}
document.documentElement.textContent = JSON.stringify(seen);
"""


def grid(*frames, **axes):
    """Every combination of the frames' rows and the axes' values."""
    rows = pd.DataFrame(itertools.product(*axes.values()), columns=list(axes))
    for frame in frames:
        rows = frame.merge(rows, "cross") if len(rows.columns) else frame
    return rows


def put(folder, name, rows, about=None, schema=None):
    """Write a table, with seeded values in the numeric columns that `rows` lacks."""
    rng, rows = np.random.default_rng(0), rows.reset_index(drop=True)
    schema = schema or SCHEMAS[name]
    for column, kind in schema.items():
        middle, _, end = column.rpartition("_")
        if column in rows:
            continue
        if end in ("low", "high") and middle in rows:
            rows[column] = (rows[middle] * (0.8 if end == "low" else 1.2)).astype(kind)
        elif kind is not str:
            values = rng.uniform(0.1, 0.8, len(rows))
            rows[column] = {float: values, int: (1e4 * values).astype(int), bool: True}[kind]
        elif column == "status":
            rows[column] = "ok"
    write_table(folder / f"{name}.parquet", rows, SETTINGS, schema=schema, about=about)
    return rows


def rule_tables(folder):
    formula = "(dim_vig > 2.5 and alpha <= 3.25 and modularity > 0.5) or (dim_cvig <= 2.125)"
    asked = [grid(question=["family"], subject=FAMILIES), grid(question=["duel"], subject=AWKWARD)]
    put(folder, "rules", pd.concat(asked).assign(rival=TEX, formula=formula))
    put(folder, "rules_skipped", grid(question=["family"], subject=AWKWARD, reason=["min_cases"]))
    encodings = ["totalizer", "sequential", "sorting", None]
    trials = grid(rows=[50, 100, 200], encoding=encodings, method=["maxsat"])
    put(folder, "rules_methods", trials)


def main_tables(folder):
    rows = INSTANCES.assign(alpha=2 + INSTANCES.index / 10, self_similarity_vig="self-similar")
    rows = rows.assign(self_similarity_cvig="undetermined")
    features = put(folder, "features", rows, {"generated": False, "versions": {}}, FEATURES)
    covers = grid(NAMES, graph=["vig", "cvig"], radius=[1, 2, 4, 8, 16])
    put(folder, "covers", covers.assign(circles=10**5 // covers.radius**4))
    steps = grid(NAMES, checkpoint=[0, 100, 1000, 10**4, 10**5], added=["learnt", "random"])
    put(folder, "evolution", steps.assign(modularity=None))
    runs = grid(NAMES, solver=FAMILIES[:10], status=["sat"], cutoff=[5000.0], seed=[0])
    runs = runs.assign(cpu_seconds=1.2 ** (runs.index % 47), repetition=0)
    runs.loc[9, ["status", "message"]] = "wrong", MARKUP
    runs = put(folder, "runtimes", runs)
    few = {"leave_one_out_limit": 0, "folds": 2}
    for study in (
        classify_families(features, ClassificationSettings(forest_trees=50, **few)),
        evaluate_portfolio(features, runs, PortfolioSettings(**few)),
    ):
        for name, table in study.tables().items():
            write_table(folder / f"{name}.parquet", table, SETTINGS)
    rule_tables(folder)


def paper_tables(folder):
    shutil.copytree(folder.parents[1] / "report/tables", folder / "files")
    (folder / "files/evolution.parquet").unlink()
    about = {"runtimes": MARKUP, "published": True}
    put(folder, "track", INSTANCES.assign(left_out=False), about)


def selection_tables(folder):
    rows = grid(selector=["single best", "virtual best", "auto", "forest"], solver=[MARKUP])
    about = {"scenario": TEX, "default_steps": AWKWARD, "default_seconds": 1.5}
    about |= dict.fromkeys(["repetitions", "solvers", "features", "folds"], 10)
    put(folder, "selection", rows, about)
    put(folder, "selection_holes", grid(file=["runs.arff"], problem=["no run"], name=AWKWARD))


def landscape_tables(folder):
    sizes, ratios = [32, 64, 96, 128, 144, 256], [3.0, 3.2, 3.4, 3.6, 3.8, 4.0, 4.2]
    points = grid(variables=sizes, ratio=ratios, seed=[0], status=["exact"])
    two, four = points[points.ratio > 3.9], points[(points.ratio > 3.5) & (points.variables == 256)]
    samplers = ["asat", "asat+walk", "tempering", "survey", "uniform"]
    endings = ["exact", "complete", "incomplete", "budget spent", "too many solutions"]
    for name, rows in {
        "": grid(points.drop(columns="status"), experiment=["complexity"], status=endings),
        "_bias": grid(two, sampler=samplers, clusters=[1, 2], solutions=[100]),
        "_multiplicities": grid(two, sampler=samplers, rank=[0, 0.5, 1]),
        "_paths": grid(points, added=[0, 1, 3, 7], distance=[1, 20, 60], pairs=[10**4]),
        "_sizes": points,
        "_distances": grid(four, row=range(4), column=range(4)),
        "_dendrograms": grid(four, link=[0], corner=range(4)),
        "_complexity": grid(points.drop(columns="seed"), seed=[0, 1]),
        "_peaks": grid(variables=sizes),
        "_overlaps": grid(two, overlap=[0.4, 0.7, 1]),
        "_frozen": grid(two, sweeps=[1, 2**10, 2**20]),
        "_limits": two[["variables", "ratio"]],
    }.items():
        put(folder, f"landscape{name}", rows)


def tuning_tables(folder):
    families, methods = ["(all)", *FAMILIES], ["default", "fixed", "paper", "ours", "instance-best"]
    setting = f"var-decay=0.95 cla-decay=0.999 luby=true {TEX}=100"
    put(folder, "tuning", grid(family=families, method=methods))
    measures = ["conflicts", "cpu_seconds", "with_features"]
    ratios = grid(family=families, method=methods[1:], rival=methods[:3], measure=measures)
    put(folder, "tuning_comparisons", ratios)
    choices = grid(INSTANCES, method=methods, setting=[setting])
    put(folder, "tuning_choices", choices.assign(conflicts=100 * 1.1 ** (choices.index % 97)))
    values = ["0.5", "0.7", "0.85", "0.95", "0.99", "0.999"]
    sweeps = grid(family=FAMILIES, parameter=[MARKUP, FORMULA], value=values)
    put(folder, "tuning_sweeps", sweeps)
    runs = grid(NAMES, purpose=["race", "grid"], setting=[setting], status=["sat"])
    put(folder, "tuning_runs", runs, {"grid": 48})
    put(folder, "tuning_instances", INSTANCES.assign(split="test"))


def decomposition_tables(folder):
    rivals = ["random", "greedy", "asat", "single", "louvain"]
    box = {"minimum": 1, "lower_quartile": 20, "median": 50, "upper_quartile": 70, "maximum": 99}
    instances = INSTANCES.assign(kind=np.resize(["dense", "uniform", "dense"], len(NAMES)), **box)
    put(folder, "decomposition_instances", instances, {"generated": False})
    put(folder, "decomposition", grid(NAMES, method=["decomposition", *rivals]))
    places = pd.concat(
        grid(neighbourhood=[name], radius=radii)
        for name, radii in (("euclidean", [50, 250]), ("hamming", [1, 5]), ("louvain", [None]))
    )
    variants = ["plain", "simplified", "threshold"]
    put(folder, "decomposition_radii", grid(NAMES, places, variant=variants))
    put(folder, "decomposition_cdcl", grid(NAMES, phases=["plain", "decomposition"]))
    put(folder, "decomposition_cells", grid(NAMES, side=[2], clause_band=[0, 1], variable_band=[1]))
    contests = [
        grid(measure=["satisfied_fraction"], rival=rivals),
        grid(measure=["solved", "conflicts", "seconds"], rival=["plain", "greedy"]),
    ]
    put(folder, "decomposition_comparisons", grid(pd.concat(contests), kind=["all", "uniform"]))


def formula_file(folder):
    clauses = np.random.default_rng(0).zipf(1.3, (900, 3)) % 200 + 1
    lines = ["p cnf 200 900", *(f"{a} -{b} {c} 0" for a, b, c in clauses)]
    (folder / "a.cnf").write_text("\n".join(lines))


def inspect(folder, page, _):
    satscope.inspect_formula(folder / "a.cnf", page, "structure", title=MARKUP)


# Each page's tables, its writer, and its number of charts.
PAGES = {
    "report": (main_tables, write_report, 13),
    "paper": (paper_tables, write_experiment, 7),
    "selection": (selection_tables, selection.write_page, 1),
    "landscape": (landscape_tables, landscape.write_page, 11),
    "tuning": (tuning_tables, tuning.write_page, 5),
    "decomposition": (decomposition_tables, decomposition.write_page, 6),
    "rules": (rule_tables, rules.write_page, 1),
    "inspect": (formula_file, inspect, 4),
}


def program(name):
    return shutil.which(name) or pytest.skip(f"needs {name} on the PATH")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A folder for each page. Its PDFs are empty, to save time; test_report.py checks real ones."""
    root = tmp_path_factory.mktemp("pages")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vl_convert, "vegalite_to_pdf", lambda *_, **__: b"")
        patch.setattr(
            vl_convert, "javascript_bundle", functools.cache(vl_convert.javascript_bundle)
        )
        for name, (make_tables, write, _) in PAGES.items():
            (root / name / "tables").mkdir(parents=True)
            make_tables(root / name / "tables")
            write(root / name / "tables", root / name / "page.html", root / name / "paper")
    return root


def visit(chromium, folder):
    """What `AUDIT` sees on the page, with every host name made unknown."""
    page = folder / "audited.html"
    script = f'<script type="module">{AUDIT}</script>'
    page.write_bytes((folder / "page.html").read_bytes() + script.encode())
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--enable-logging=stderr",
        "--window-size=1280,800",
        "--virtual-time-budget=20000",
        f"--user-data-dir={folder / 'user'}",
        "--dump-dom",
    ]
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    done = subprocess.run(
        [chromium, *flags, page.as_uri()], capture_output=True, encoding="utf-8", timeout=120
    )
    console = [line for line in done.stderr.splitlines() if "CONSOLE" in line]
    audit = re.search(r"<html[^>]*>(\{.*\})</html>", done.stdout, re.S)
    assert audit, f"the page did not finish drawing: {console}"
    return json.loads(html.unescape(audit[1])) | {"console": console}


def check_interaction(seen):
    assert seen["largest"] == INSTANCES.instance.iloc[-1]
    assert seen["filtered"] == "1–2 of 2"
    assert "constructor" in seen["texts"]


def test_every_page_writer_is_visited():
    package = Path(rules.__file__).parent
    calls = re.compile(r"^    (publish|write_text)\(.*\bpage\b", re.M)
    writers = {path for path in package.rglob("*.py") if calls.search(path.read_text())}
    assert len(writers) == len(PAGES)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_legible_offline_and_names_stay_text(name, request):
    chromium = program("chromium")
    seen = visit(chromium, request.getfixturevalue("built") / name)
    faults = "console requests undrawn untitled wide overlapping tiny colour_alone injected"
    assert {fault: seen[fault] for fault in faults.split() if seen[fault]} == {}
    assert seen["charts"] == PAGES[name][2]
    assert all(link.startswith(("#", "data:")) for link in seen["links"])
    assert set(seen["colours"]) <= OKABE_ITO | NEUTRAL
    # The solution-space page shows no name of the user's.
    assert name == "landscape" or any(MARKUP in text for text in seen["texts"])
    if name == "report":
        check_interaction(seen)


def test_the_audit_finds_the_faults_of_a_bad_page(tmp_path):
    rows = pd.DataFrame({"x": [1, 1, 2], "name": ["one", "two", "three"]})
    base = alt.Chart(charts.ROWS, width=1400).encode(alt.X("x:Q", title=None))
    bad = base.mark_point().encode(color="name:N") + base.mark_text(size=6).encode(text="name:N")
    figures = [Figure("bad", "", "", bad, rows), Figure("empty", "", "", bad, rows[:0])]
    sections = [Section("Faults", blocks=figures)]
    page = to_html("", "", summarise(sections, ()), sections)
    (tmp_path / "page.html").write_text(page, encoding="utf-8")
    seen = visit(program("chromium"), tmp_path)
    faults = "undrawn untitled wide overlapping tiny colour_alone"
    assert [fault for fault in faults.split() if not seen[fault]] == []
    assert set(seen["colours"]) - OKABE_ITO - NEUTRAL


def test_every_latex_table_compiles_and_fits_the_page(built):
    files = sorted(path.relative_to(built).as_posix() for path in built.glob("*/paper/*.tex"))
    (built / "all.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,longtable}\begin{document}\centering"
        + "".join(rf"\typeout{{TABLE {file}}}\input{{{file}}}\clearpage" for file in files)
        + r"\end{document}"
    )
    command = [program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    done = subprocess.run(command, cwd=built, capture_output=True, errors="replace", timeout=120)
    assert done.returncode == 0, done.stdout[-2000:]
    logs = done.stdout.split("TABLE ")[1:]
    assert len(logs) == len(files) > len(PAGES)
    assert [log.split()[0] for log in logs if "Overfull" in log] == []
    source = (built / "report/paper/instances.tex").read_text().replace(r"\allowbreak{}", "")
    assert r"\begin{longtable}" in source
    assert r"{[}1] a\_b \& 50\% \$x\textasciicircum{}2\$ \#\{ \textbackslash{}relax" in source


@pytest.mark.parametrize("name", sorted(set(PAGES) - {"landscape", "inspect"}))
def test_no_csv_cell_is_a_spreadsheet_formula(built, name):
    cells = set()
    for path in (built / name / "paper").glob("*.csv"):
        with path.open(encoding="utf-8", newline="") as file:
            cells.update(*csv.reader(file))
    starts = {cell.removesuffix("/0.cnf") for cell in cells}
    assert {MARKUP, TEX, f"'{FORMULA}"} - starts == set()
    assert [cell for cell in cells if re.match(r"\s*[=+@]|-[^\d.]", cell)] == []
