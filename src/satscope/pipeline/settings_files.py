"""Check settings files as users save them, before Snakemake misreads them or gives up."""

from collections.abc import Iterable
from pathlib import Path

import yaml

from satscope.errors import InputError

_NO_SETTINGS = "holds no settings, which are lines such as 'seed: 1'"


def has_own_settings() -> bool:
    """Whether this folder has a `config.yaml` with more than comments. Refuses a faulty one."""
    return Path("config.yaml").exists() and _holds_settings(Path("config.yaml"))


def check_settings_files(files: Iterable[str | Path]) -> None:
    """For the files of `--configfile`, which Snakemake cannot read unless they hold settings."""
    for file in map(Path, files):
        if not _holds_settings(file):
            raise InputError(f"{file}: {_NO_SETTINGS}")


def _holds_settings(file: Path) -> bool:
    """It must be UTF-8, and either empty or a YAML mapping that gives no name twice."""
    if not file.is_file():
        raise InputError(f"{file}: there is no such settings file")
    try:
        text = file.read_text(encoding="utf-8")
        root = yaml.compose(text.expandtabs() if file.suffix == ".json" else text)
    except (UnicodeDecodeError, yaml.reader.ReaderError):
        raise InputError(f"{file}: not UTF-8 text; save it with the encoding UTF-8") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(
            f"{file}: line {line}: {error.problem}. Indent with spaces, not tabs, and put a "
            "value that holds a colon or a backslash in single quotes."
        ) from None
    if root is None or root.tag.endswith(":null"):
        return False
    if not isinstance(root, yaml.MappingNode):
        raise InputError(f"{file}: {_NO_SETTINGS}")
    _check_names_differ(file, root)
    return True


def _check_names_differ(file: Path, mapping: yaml.MappingNode) -> None:
    lines: dict[str, int] = {}
    for key, value in mapping.value:
        name, line = str(key.value), key.start_mark.line + 1
        if name in lines:
            raise InputError(
                f"{file}: line {line}: '{name}' is also given on line {lines[name]}, "
                "which would be ignored; merge the two"
            )
        lines[name] = line
        if isinstance(value, yaml.MappingNode):
            _check_names_differ(file, value)
