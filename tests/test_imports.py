import re
from pathlib import Path

import satscope

BELOW = {
    "formula": set(),
    "tables": set(),
    "report": {"tables"},
    "graphs": {"formula"},
    "solvers": {"formula"},
    "features": {"formula", "graphs", "solvers"},
    "studies": {"formula", "graphs", "solvers", "features", "tables"},
    "pipeline": {"formula", "graphs", "solvers", "features", "tables", "studies", "report"},
}


def test_imports_point_one_way():
    for layer, allowed in BELOW.items():
        for file in (Path(satscope.__file__).parent / layer).rglob("*.py"):
            used = set(re.findall(r"(?:from|import) satscope\.(\w+)", file.read_text()))
            assert used & {*BELOW, "cli", "api"} <= allowed | {layer}, file
