"""The learners against brute force."""

import itertools
import json
import math
import time
import unicodedata
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from helpers import satscope
from hypothesis import given
from hypothesis import strategies as st
from pysat.solvers import Solver

from satscope import InputError, learn_dnf, learn_suffix
from satscope.studies.rules import effort, local, search
from satscope.studies.rules.cardinality import CARDINALITIES
from satscope.studies.rules.conditions import between
from satscope.studies.rules.dnf import binarised, learn_rule
from satscope.studies.rules.search import Search
from satscope.studies.rules.settings import DnfSettings

METHODS = [*({"encoding": name} for name in CARDINALITIES), {"method": "maxsat"}]
WEATHER = """sky,wind,heat,play
sun,no,21.5,yes
sun,yes,30.25,no
rain,no,-2.5,no
cloud,?,18,yes
NA,no,NA,no
cloud,no,25,yes
rain,yes,19,no
"""


def every_literal(columns):
    """Each as the set of rows on which it holds, with every threshold and no reduction."""
    for cells in columns.values():
        known = {row: cell for row, cell in enumerate(cells) if not pd.isna(cell)}
        sides = [{row for row in known if known[row] == value} for value in set(known.values())]
        if cells.dtype != object:
            below = [{row for row in known if known[row] <= cut} for cut in known.values()]
            sides = below + sides * all(value % 1 == 0 for value in known.values())
        yield from (*sides, *(set(known) - side for side in sides))
        yield from (set(known), set(range(len(cells))) - set(known))


def brute_force(columns, labels, most, penalty):
    """The least (errors + penalty × literals, terms, literals), over all sets of rows covered."""
    literals = {frozenset(rows) for rows in every_literal(columns)}
    lengths, newest = {}, {frozenset(range(len(labels)))}
    for length in itertools.count():
        lengths |= dict.fromkeys(newest, length)
        if not (newest := {a & b for a in newest for b in literals} - set(lengths)):
            break
    wanted, covers, scores = set(np.flatnonzero(labels)), {frozenset(): 0}, []
    for terms in range((most or len(wanted)) + 1):
        scores += [(len(rows ^ wanted) + penalty * n, terms, n) for rows, n in covers.items()]
        for (rows, n), (term, length) in itertools.product(list(covers.items()), lengths.items()):
            covers[rows | term] = min(covers.get(rows | term, math.inf), n + length)
    return min(scores)


def small_table(random):
    rows = random.integers(1, 10)
    kinds = [[0.0, 1.0], [0.0, 1.0, np.nan], [0.5, 1.5, 2.5, 3.5, np.nan], [1.0, 2.0, 3.0, 4.0]]
    kinds += [["a", "b", "c", None]]
    columns = {f"c{n}": random.choice(kinds[random.integers(5)], rows) for n in range(3)}
    return columns, random.random(rows) < 0.5


@pytest.mark.parametrize("heuristics", [True, False])
@pytest.mark.parametrize("method", METHODS, ids=str)
def test_a_rule_is_the_optimum_of_brute_force(method, heuristics, monkeypatch):
    if not heuristics:
        monkeypatch.setattr(Search, "guess", lambda _: None)
    random = np.random.default_rng([METHODS.index(method), heuristics])
    for most, penalty in [(None, 0), (1, 0), (2, 0), (3, 0), (2, 1)] * 10:
        columns, labels = small_table(random)
        rule = learn_rule(columns, labels, DnfSettings(terms=most, penalty=penalty, **method))
        found = (rule.rows - rule.correct + penalty * rule.literals, rule.terms, rule.literals)
        assert (found, rule.optimal) == (brute_force(columns, labels, most, penalty), True)


def test_under_a_small_budget_optimal_is_never_claimed_wrongly():
    random, claims = np.random.default_rng(0), set()
    for conflicts in range(0, 120, 2):
        columns, labels = small_table(random)
        rule = learn_rule(columns, labels, DnfSettings(terms=2, kicks=0, conflicts=conflicts))
        found = (rule.rows - rule.correct, rule.terms, rule.literals)
        assert found[: rule.proved] == brute_force(columns, labels, 2, 0)[: rule.proved]
        claims.add(rule.optimal)
    assert claims == {True, False}


def test_the_printed_formula_is_the_rule_even_over_many_thresholds():
    random = np.random.default_rng(1)
    table = pd.DataFrame(random.normal(size=(150, 3)), columns=list("abc"))
    table["f"] = (table.a > 0.3) & (table.b < 0.5) | (table.c < -1)
    rule = learn_dnf(table, "f")
    assert (rule.terms, rule.literals, rule.optimal) == (2, 3, True)
    assert (table.eval(rule.formula) == table.f).all()
    assert not learn_dnf(table, "f", splits=3, terms=1).optimal


@pytest.mark.parametrize("name", CARDINALITIES)
def test_each_encoding_counts(name):
    literals = [1, 2, 2, 3, 4, 4, 4]
    for bound in range(1, len(literals)):
        clauses, _ = CARDINALITIES[name].encode(literals, bound, 4)
        with Solver(bootstrap_with=clauses) as solver:
            for values in itertools.product(*((v, -v) for v in range(1, 5))):
                assert solver.solve(values) == (sum(x in values for x in literals) <= bound)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, unique=True))
def test_a_threshold_separates_its_neighbours(values):
    low, high = sorted(values[:2])
    assert low <= between(low, high) < high


@pytest.mark.parametrize("method", ["bisection", "maxsat"])
def test_a_limit_returns_the_best_rule_so_far(method):
    table = pd.DataFrame(np.random.default_rng(0).integers(2, size=(400, 25))).add_prefix("x")
    rules = [learn_dnf(table, "x0", terms=3, method=method, conflicts=2000) for _ in range(2)]
    assert rules[0] == rules[1]
    start = time.monotonic()
    rule = learn_dnf(table, "x0", terms=3, method=method, time_limit=0.3)
    assert time.monotonic() - start < 5
    assert not rule.optimal
    assert rule.correct == (table.astype(bool).eval(rule.formula) == table.x0).sum() > 220


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: "Play,2026\n\n" + text,
        lambda text: "\ufeffGames,,,\r\n\r\n" + text.replace("\n", "\r\n") + ",,,\r\n",
        lambda text: text.replace(",yes\n", ",Yes\n", 1).replace(",", "\t") + "sun\tno\t3\n",
    ],
)
def test_a_table_as_users_save_it_gives_the_same_rule(tmp_path, saved):
    (tmp_path / "clean.csv").write_text(WEATHER)
    (tmp_path / "saved.csv").write_text(saved(WEATHER), encoding="utf-8", newline="")
    rule = learn_dnf(tmp_path / "clean.csv", "play", ignore=["sky", "wind"])
    assert rule.formula == "(heat <= 18.5 and heat > 8) or (heat <= 28 and heat > 20)"
    assert learn_dnf(tmp_path / "saved.csv", "PLAY", ignore=["sky", "wind"]) == rule


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (WEATHER, {"label": "plays"}, "no header with a column named plays"),
        (WEATHER, {"label": "sky"}, "'sky' has 4 classes"),
        (WEATHER, {"positive": "yess"}, "did you mean 'yes'"),
        (WEATHER, {"ignore": "winds"}, "did you mean 'wind'"),
        (WEATHER, {"penalty": 1}, "needs a limit on the terms"),
        (WEATHER, {"encoding": "adder"}, "'totalizer', 'sequential' or 'sorting'"),
        ("a,play\n", {}, "needs rows"),
        ("a,play\n" + "".join(f"{n},1\n" for n in range(20)) + "2O,0\n", {}, "line 22: '2O'"),
    ],
)
def test_bad_input_is_named(tmp_path, text, options, message):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        learn_dnf(tmp_path / "t.csv", **{"label": "play"} | options)


def test_named_columns_of_words_are_found_below_a_title(tmp_path):
    (tmp_path / "t.csv").write_text("Verbs, 2026\n\nPast,Stem\nwalked,walk\nwent,go\n")
    assert learn_suffix(tmp_path / "t.csv", stem="stem", form="past") == ("ed", 1, 2)


VERBS = "go,went\nwalk,walked\ntalk,talked\n"


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("Verbs,English\n\nstem,past\n" + VERBS, None),
        ("Verbs,English\n,\nstem,past\n" + VERBS, True),
        ("Verbs, March 2026\nstem,past\n" + VERBS, None),
        ("Source:,a grammar\nAll verbs\nDate:,today\n\nstem,past\n" + VERBS, None),
        ("Verbs,2026\n\n" + VERBS, False),
        ("stem,past\n" + VERBS.replace("go", '"go\nout"'), None),
        ("stem,past\n\nwalk,walked\ntalk,talked\ngo,went\n", True),
        ("walk,walked\n\ntalk,talked\ngo,went\n", None),
        (VERBS.replace("\n", "\n\n", 1), False),
        (("stem,past\n" + VERBS).replace("\n", "\n\n"), None),
    ],
)
def test_a_title_is_neither_the_header_nor_a_pair(tmp_path, text, header):
    (tmp_path / "t.csv").write_text(text)
    assert learn_suffix(tmp_path / "t.csv", header=header) == ("ed", 2, 3)


def test_pairs_from_python_are_found_or_refused():
    frame = pd.DataFrame({"Past": ["walked", "went", None], "Stem": ["walk", "go", "must"]})
    assert learn_suffix(frame, stem="stem") == learn_suffix(frame, form="PAST") == ("ed", 1, 2)
    assert learn_suffix({"walk": "walked", "go": "went"}) == ("ed", 1, 2)
    for table, options, message in [
        (frame, {"stem": "root"}, "no column 'root' among Past, Stem"),
        (frame[["Stem"]], {}, "need two columns"),
        ([("must", None)], {}, "not a pair of words"),
        (["go"], {}, "not a pair of words"),
    ]:
        with pytest.raises(InputError, match=message):
            learn_suffix(table, **options)


def test_na_among_numeric_labels_is_no_class_and_percentages_are_numbers(tmp_path):
    text = "share,e\u0301\n10%,1\n20 %,1\n15%,NA\n12.5%,1\n40%,0\n47%,0\n"
    (tmp_path / "t.csv").write_text(text, encoding="utf-8")
    rule = learn_dnf(tmp_path / "t.csv", "\u00c9", positive=1)
    assert (rule.formula, rule.correct, rule.rows) == ("share <= 30", 5, 5)


def test_the_columns_of_a_frame_may_be_numbered():
    frame = pd.DataFrame([[1, "a", 1], [0, "b", 0], [0, "b", 0]])
    assert learn_dnf(frame, 2, ignore=0).formula == "1 = a"
    with pytest.raises(InputError, match="not ndarray"):
        learn_dnf(frame.to_numpy(), 2)


def test_neither_the_greedy_cover_nor_compiling_takes_the_local_searchs_time(monkeypatch):
    now = [0.0]

    def endless(_problem, _most, effort):
        now[0] = effort.deadline + 0.1
        return ()

    monkeypatch.setattr(effort, "time", SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr(search, "greedy_cover", endless)
    monkeypatch.setattr(local, "warm_up", lambda: now.__setitem__(0, now[0] + 60))
    cells, settings = np.arange(20.0), DnfSettings(terms=1)
    problem = binarised({"x": cells}, cells > 7, settings)[0]
    found = Search(problem, settings, effort.Effort(deadline=10))
    found.guess()
    assert found.score == (0, 1, 1)


def test_the_commands_print_their_columns(tmp_path):
    (tmp_path / "t.csv").write_text(WEATHER)
    options = ["--label", "sky", "--positive", "NA", "--ignore", "play", "--format", "json"]
    assert json.loads(satscope("learn", "dnf", tmp_path / "t.csv", *options).stdout) == [
        {"formula": "heat is missing", "terms": 1, "literals": 1}
        | {"correct": 7, "rows": 7, "optimal": True}
    ]
    (tmp_path / "w.tsv").write_text("stem\tpast\nnull\tnulled\nnan\tnaned\nbake\tbaked\n")
    result = satscope("learn", "suffix", tmp_path / "w.tsv", "--top", 5, "--format", "csv")
    assert result.stdout == "suffix,matches,rows\ned,2,3\nd,1,3\n"


WORDS = st.text("aя語", min_size=1, max_size=3)


@given(st.lists(st.tuples(WORDS, WORDS)), st.integers(1, 2))
def test_no_suffix_fits_more_pairs(pairs, length):
    pairs = [*pairs, ("a", "a" + "я" * length)]
    fits = {
        suffix: sum(stem + suffix == form for stem, form in pairs)
        for suffix in map("".join, itertools.product("aя語", repeat=length))
    }
    found = learn_suffix(pairs, length)
    assert (found.matches, found.rows) == (max(fits.values()), len(pairs))
    assert fits[found.suffix] == found.matches


@pytest.mark.parametrize("top", ["", "stem;past\n", "Verbs, French\n\nverb;verb_past\n"])
def test_a_header_and_the_unicode_form_do_not_change_the_count(tmp_path, top):
    text = top + "aim;aimé\n" + unicodedata.normalize("NFD", "cré;créé\n") + "dire;dit\n;\n"
    (tmp_path / "w.csv").write_text(text, encoding="utf-8")
    assert learn_suffix(tmp_path / "w.csv", 1) == ("é", 2, 3)
    with pytest.raises(InputError, match="none of the 3 pairs"):
        learn_suffix(tmp_path / "w.csv", 4)


def test_the_published_tables(shared):
    knuth = learn_dnf(shared / "tables/knuth-table2.csv", "f")
    assert (knuth.terms, knuth.literals, knuth.correct, knuth.optimal) == (3, 9, 32, True)
    games = learn_dnf(shared / "tables/tic-tac-toe.tsv", "target")
    assert (games.terms, games.correct) == (8, 958)
    assert learn_suffix(shared / "tables/english-past-tense.tsv", 2) == ("ed", 9697, 23443)
