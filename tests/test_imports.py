import ast
from pathlib import Path

import satscope

PACKAGE = Path(satscope.__file__).parent

# Each module at the top of the package, and the others there that it may import.
TOP = {
    "arrays": set(),
    "atomic": set(),
    "errors": set(),
    "progress": set(),
    "values": set(),
    "settings": {"errors"},
    "threads": {"errors"},
    "kernel": {"errors", "progress"},
    "csr": {"kernel"},
}
# Each layer, and those right below it. Every layer may import the modules at the top.
LAYERS = {
    "formula": set(),
    "tables": set(),
    "report": {"tables"},
    "graphs": {"formula"},
    "solvers": {"formula"},
    "features": {"graphs", "solvers", "tables"},
    "studies": {"features"},
    "pipeline": {"studies", "report"},
    "api": {"pipeline"},
    "cli": {"api"},
    "__init__": {"api"},
    "__main__": {"cli"},
}


def below(layer):
    return LAYERS[layer].union(*map(below, LAYERS[layer]))


def imported(file):
    """The parts of satscope that a file imports, inside functions too."""
    names = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} has a relative import"
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    parts = (f"{name}.__init__".split(".") for name in names)
    return {part for package, part, *_ in parts if package == "satscope"} - {"__version__"}


def test_imports_point_one_way():
    allowed = TOP | {layer: {layer, *below(layer), *TOP} for layer in LAYERS}
    for file in PACKAGE.rglob("*.py"):
        part = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        assert part in allowed or part == "bundled", f"give {part} its place in this test"
        assert part == "bundled" or imported(file) <= allowed[part], file
