import networkx as nx
import pytest
from helpers import PLAIN, PLAIN_FORMULA, plain_vig, satscope

from satscope import Formula, generate, inspect_formula
from satscope.features.groups import groups_of
from satscope.features.settings import FeatureSettings
from satscope.studies.portrait import portray


def test_inspect_writes_a_page_and_a_graph(tmp_path):
    (tmp_path / "<b>a.cnf").write_text(PLAIN)
    options = ["--set", "satzilla-base", "--graphml", "a.graphml"]
    result = satscope("inspect", "<b>a.cnf", *options, cwd=tmp_path)
    page = (tmp_path / result.stdout.strip()).read_text()
    assert "<h1>&lt;b&gt;a.cnf</h1>" in page
    assert "cluster-coeff-mean" in page
    graph = nx.read_graphml(tmp_path / "a.graphml", node_type=int)
    assert nx.utils.edges_equal(graph.edges(data=True), plain_vig(PLAIN_FORMULA).edges(data=True))
    assert len(nx.get_node_attributes(graph, "community")) == 5


@pytest.mark.parametrize("variables", [200, 2000])
def test_the_pictures_account_for_every_variable_and_clause(variables):
    formula = generate("community", variables=variables, communities=10, modularity=0.85)
    portrait = portray(formula, groups_of(["structure"]), FeatureSettings())
    assert portrait.nodes.groupby("community").variables.sum().tolist() == [variables // 10] * 10
    assert portrait.matrix.weight.sum() == pytest.approx(2 * formula.clauses, rel=1e-4)
    assert portrait.occurrences.share.is_monotonic_decreasing


@pytest.mark.parametrize(
    ("clauses", "sentence"),
    [([], "No two variables"), ([[1], []], "No two variables"), ([[1, 2]], "1 community")],
)
def test_a_degenerate_formula_still_gets_a_page(tmp_path, clauses, sentence):
    inspect_formula(Formula.from_clauses(clauses), tmp_path / "page.html", "structure")
    assert sentence in (tmp_path / "page.html").read_text()
