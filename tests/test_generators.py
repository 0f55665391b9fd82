"""What all generators share: seeds, refusals, the command line and the demonstration set."""

import hashlib
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from helpers import plain_vig, satscope
from typer.testing import CliRunner

from satscope import InputError, read_dimacs
from satscope.cli.main import app
from satscope.formula import cnf
from satscope.formula.generators import KINDS, Recipe, generate
from satscope.pipeline.demonstration import demonstration_set

# Runs keep generated files under their commands, so a command must keep its formula.
DIGESTS = {
    "random": "42d324937003",
    "community": "c49270d29975",
    "scale-free": "8b88c6839d8e",
    "pigeonhole": "b3739e5aa0df",
    "factorization": "11e156b5c1e7",
    "miter": "e9cfccf090e3",
    "colouring": "42fb8ccfa46c",
    "hanoi": "2c6e713f409f",
    "sliding-tile": "aa12a6d0d2db",
}


def digest(formula):
    return hashlib.sha256(repr(list(formula)).encode()).hexdigest()[:12]


@pytest.mark.parametrize("kind", KINDS)
def test_a_seed_gives_the_same_formula_everywhere(kind):
    assert digest(generate(kind, seed=1, shuffle=True)) == DIGESTS[kind]


@pytest.mark.parametrize("kind", KINDS)
def test_seeds_matter_wherever_something_is_random(kind):
    same = generate(kind, seed=1) == generate(kind, seed=2)
    assert same == (kind in ("pigeonhole", "hanoi"))


def test_shuffling_keeps_the_graph():
    plain, mixed = (generate("random", variables=20, ratio=1.5, shuffle=s) for s in (False, True))
    assert plain != mixed
    assert nx.is_isomorphic(plain_vig(plain), plain_vig(mixed))


def test_numpy_scalars_serve_as_parameters():
    from_numpy = generate("random", variables=np.int64(30), ratio=np.float64(4), seed=np.int32(2))
    assert from_numpy == generate("random", variables=30, ratio=4, seed=2)


@pytest.mark.parametrize(
    ("kind", "parameters", "message"),
    [
        ("pigeonhol", {}, "did you mean 'pigeonhole'"),
        ("random", {"variabels": 5}, "did you mean 'variables'"),
        ("random", {"variables": 0}, "variables: .* greater than or equal to 1"),
        ("random", {"variables": 2.5}, "variables: .* integer"),
        ("random", {"ratio": float("nan")}, "ratio: "),
        ("random", {"seed": -1}, "seed: "),
        ("random", {"variables": 2}, "cannot hold 3 distinct"),
        ("random", {"variables": 10**8, "ratio": 11}, "clauses are past the limit"),
        ("scale-free", {"variables": 10**8, "ratio": 9, "k": 5}, "literals are past the limit"),
        ("community", {"communities": 2}, "at least 3 communities"),
        ("community", {"variables": 100}, "of at least 3 variables"),
        ("community", {"communities": 4}, "modularity of at most 0.75"),
        ("pigeonhole", {"holes": 5000}, "past the limit"),
        ("factorization", {"number": 1}, "number: "),
        ("factorization", {"number": 2**1024}, "1,025 bits"),
        ("miter", {"bits": 3, "fault": 7}, "7 of 6 input bits"),
        ("colouring", {"vertices": 5, "degree": 4.4}, "degree of at most 4$"),
        ("colouring", {"vertices": 6, "degree": 5, "planted": True}, "degree of at most 4$"),
        ("colouring", {"colours": 10**5}, "past the limit"),
        ("hanoi", {"disks": 64}, "past the limit"),
        ("sliding-tile", {"size": 30, "steps": 10}, "past the limit"),
    ],
)
def test_impossible_parameters_are_refused(kind, parameters, message):
    with pytest.raises(InputError, match=message):
        generate(kind, **parameters)


@pytest.mark.parametrize("kind", ["pigeonhole", "colouring", "hanoi", "sliding-tile"])
def test_the_size_is_known_exactly_before_anything_is_built(kind, monkeypatch):
    formula = generate(kind)
    monkeypatch.setattr(cnf, "MAX_CLAUSES", formula.clauses)
    monkeypatch.setattr(cnf, "MAX_VARIABLES", formula.variables)
    assert generate(kind) == formula
    monkeypatch.setattr(cnf, "MAX_CLAUSES", formula.clauses - 1)
    monkeypatch.delattr(sys.modules[KINDS[kind].build.__module__], "Encoding")
    with pytest.raises(InputError, match="clauses are past the limit"):
        generate(kind)


@pytest.mark.parametrize("kind", KINDS)
def test_the_recorded_command_reproduces_the_file(kind, tmp_path):
    path = tmp_path / "a formula.cnf"
    CliRunner().invoke(app, ["generate", kind, "--seed", "7", "--shuffle", "--output", str(path)])
    assert read_dimacs(path) == generate(kind, seed=7, shuffle=True)
    _, _, *arguments = path.read_text().splitlines()[0].split()
    assert CliRunner().invoke(app, arguments).stdout == path.read_text()


def test_help_and_manual_name_every_kind_and_parameter():
    manual = (Path(__file__).parents[1] / "docs" / "generators.md").read_text()
    overview = CliRunner().invoke(app, ["generate", "--help"]).stdout
    for name, kind in KINDS.items():
        assert name in overview and f"`{name}`" in manual
        page = CliRunner().invoke(app, ["generate", name, "--help"]).stdout
        for parameter in kind.parameters.names():
            assert re.search(f"--{parameter.replace('_', '-')} ", page)
            assert f"`{parameter}`" in manual


def test_a_refusal_on_the_command_line_prints_no_formula():
    result = satscope("generate", "hanoi", "--disks", 40)
    assert (result.returncode, result.stdout) == (2, "")
    assert "past the limit" in result.stderr


@pytest.mark.parametrize(
    ("module", "heavy"),
    [
        ("satscope.cli.generate", {"numpy", "pydantic"}),
        ("satscope.pipeline.demonstration", {"numba", "pandas", "networkx", "sklearn"}),
    ],
)
def test_imports_stay_light(module, heavy):
    script = f"import sys, {module}; print(*sys.modules)"
    assert not heavy & set(
        subprocess.check_output([sys.executable, "-c", script], text=True).split()
    )


def test_the_demonstration_is_balanced_and_has_no_copies():
    demos, others = demonstration_set(0), demonstration_set(2**31 - 1)
    assert Counter(demo.family for demo in demos) == dict.fromkeys(KINDS, 10)
    assert len({demo.name for demo in demos}) == len(demos)
    assert all(Path(demo.name).parent.name == demo.family for demo in demos)
    assert {demo.expected for demo in demos} == {"sat", "unsat", None}
    formulas = {demo.build().literals.tobytes() for demo in demos + others}
    assert len(formulas) == 2 * len(demos)


def test_a_command_spells_out_defaults_and_leaves_out_what_is_unset():
    command = Recipe.parse("miter", other_bits=3, shuffle=True).command
    assert command == "satscope generate miter --bits 5 --other-bits 3 --fault 0 --shuffle --seed 0"
