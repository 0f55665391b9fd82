"""Check settings files as users save them, before Snakemake misreads them or gives up."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import yaml

from satscope.errors import InputError

_NO_SETTINGS = "holds no settings, which are lines such as 'seed: 1'"
_ADVICE = "Write 'name: value', and put a value that holds a colon or a backslash in single quotes."
_INVISIBLE = {"\t": "a tab", "\u00a0": "a no-break space"}
_MISREAD_NUMBER = re.compile(r"0[0-9]+|[1-9][0-9]{0,2}\.000")
PATH_SETTINGS = ("instances", "results", "store")
_Fault = tuple[yaml.Node, str]


def has_own_settings() -> bool:
    """Whether this folder has a `config.yaml` with more than comments. Refuses a faulty one."""
    return Path("config.yaml").exists() and _holds_settings(Path("config.yaml"))


def check_settings_files(files: Iterable[str | Path]) -> None:
    """For the files of `--configfile`, which Snakemake cannot read unless they hold settings."""
    for file in map(Path, files):
        if not _holds_settings(file):
            raise InputError(f"{file}: {_NO_SETTINGS}")


def _holds_settings(file: Path) -> bool:
    """It must be UTF-8, and either empty or a YAML mapping that means what it seems to."""
    if not file.is_file():
        raise InputError(f"{file}: there is no such settings file")
    try:
        text = file.read_text(encoding="utf-8")
        root = yaml.compose(text.expandtabs() if file.suffix == ".json" else text)
    except (UnicodeDecodeError, yaml.reader.ReaderError):
        raise InputError(f"{file}: not UTF-8 text; save it with the encoding UTF-8") from None
    except yaml.MarkedYAMLError as error:
        raise InputError(f"{file}: {_syntax_fault(error, text)}") from None
    if root is None or root.tag.endswith(":null"):
        return False
    if not isinstance(root, yaml.MappingNode):
        raise InputError(f"{file}: {_NO_SETTINGS}")
    for node, cause in chain(_faults(root), _altered_paths(root)):
        raise InputError(f"{file}: line {node.start_mark.line + 1}: {cause}")
    return True


def _syntax_fault(error: yaml.MarkedYAMLError, text: str) -> str:
    """YAML notices a missing colon or closing quote only on a later line."""
    is_late = error.context in ("while scanning a simple key", "while scanning a quoted scalar")
    mark = error.context_mark if is_late else error.problem_mark
    line = mark.line if mark else 0
    for character, name in _INVISIBLE.items():
        if character in "".join(text.split("\n")[line : line + 1]):
            return f"line {line + 1}: YAML does not take {name} here; use plain spaces"
    return f"line {line + 1}: {error.problem}. {_ADVICE}"


def _faults(node: yaml.Node, above: tuple[yaml.Node, ...] = ()) -> Iterator[_Fault]:
    if node in above:
        yield node, "the value contains itself"
    elif isinstance(node, yaml.ScalarNode):
        yield from _scalar_faults(node)
    elif isinstance(node, yaml.SequenceNode):
        yield from _split_numbers(node)
        for item in node.value:
            yield from _faults(item, (*above, node))
    else:
        yield from _name_faults(node)
        for _, value in node.value:
            yield from _faults(value, (*above, node))


def _name_faults(mapping: yaml.Node) -> Iterator[_Fault]:
    lines: dict[str, int] = {}
    for key, _ in mapping.value:
        if not isinstance(key, yaml.ScalarNode):
            yield key, "put a value that starts with a brace in single quotes"
        elif key.value in lines:
            twice = f"'{key.value}' is also given on line {lines[key.value]}"
            yield key, f"{twice}, which would be ignored; merge the two"
        else:
            lines[key.value] = key.start_mark.line + 1


def _scalar_faults(node: yaml.ScalarNode) -> Iterator[_Fault]:
    try:
        value = _value(node)
    except (yaml.YAMLError, ValueError):
        yield node, "YAML cannot read the value; if it is text, put it in single quotes"
        return
    if _is_number(node) and _MISREAD_NUMBER.fullmatch(node.value):
        advice = "write a number without grouping or leading zeros, and quote text"
        yield node, f"YAML reads {node.value} as {value:g}; {advice}"


def _split_numbers(items: yaml.SequenceNode) -> Iterator[_Fault]:
    """Among commas that a space follows, one between two digits is meant as part of a number."""
    pairs = [(a, b) for a, b in pairwise(items.value) if _is_number(a) and _is_number(b)]
    tight = [(a, b) for a, b in pairs if b.start_mark.index == a.end_mark.index + 1]
    for a, b in tight if len(tight) < len(pairs) else ():
        advice = "use a decimal point and no grouping, or put a space after the comma"
        yield a, f"{a.value},{b.value} would be two numbers; {advice}"


def _altered_paths(root: yaml.MappingNode) -> Iterator[_Fault]:
    for key, node in root.value:
        if key.value in PATH_SETTINGS and _is_number(node) and str(_value(node)) != node.value:
            yield node, f"YAML reads {node.value} as {_value(node)}; put the path in single quotes"


def _is_number(node: yaml.Node) -> bool:
    return node.tag.endswith((":int", ":float"))


def _value(node: yaml.Node) -> Any:
    return yaml.constructor.SafeConstructor().construct_object(node)
