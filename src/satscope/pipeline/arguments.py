"""Check settings as users type and save them, before Snakemake misreads them or gives up."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import yaml

from satscope.errors import InputError

_SETTING = re.compile(r"([A-Za-z_][\w-]+(?:\.\w+)?)(?:\.([^=]+))?=(.*)", re.DOTALL)
_PATHS = ("instances", "results", "store")


def checked_arguments(arguments: Sequence[str]) -> list[str]:
    """The arguments of `satscope run`, spelt so that Snakemake reads what the user meant."""
    files = [Path("config.yaml")] if Path("config.yaml").exists() else []
    words, option = [], ""
    for word in arguments:
        if word.startswith("-"):
            option, _, value = word.partition("=")
            if option in ("--config", "--configfile", "--configfiles") and value:
                words.append(option)
                word = value
        if not word.startswith("-"):
            if option in ("--config", "-C"):
                word = _setting(word)
            elif option in ("--configfile", "--configfiles"):
                files.append(Path(word))
            elif not option and _SETTING.fullmatch(word):
                raise InputError(f"'{word}' is a setting, so put --config before it")
        words.append(word)
    if sum(word in ("--config", "-C") for word in words) > 1:
        raise InputError("only the last --config would count; put all the settings after one")
    if sum(word in ("--configfile", "--configfiles") for word in words) > 1:
        raise InputError("only the last --configfile would count; put all the files after one")
    check_settings_files(files)
    return words


def _setting(word: str) -> str:
    if not (parts := _SETTING.fullmatch(word)):
        raise InputError(
            f"--config takes NAME=VALUE, not '{word}'. "
            "Put targets before --config, and quote a value that holds a space."
        )
    name, key, value = parts.groups()
    if key:
        return f"{name}={json.dumps({key: value}, ensure_ascii=False)}"
    if name in _PATHS and value and value[0] not in "'\"":  # or YAML cuts "run #2" and rounds 1.10
        return f"{name}= {json.dumps(value, ensure_ascii=False)} "  # outermost quotes get stripped
    return word


def check_settings_files(files: Iterable[str | Path]) -> None:
    """Each must be UTF-8 and a YAML mapping that gives no name twice."""
    for file in map(Path, files):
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
        if not isinstance(root, yaml.MappingNode):
            raise InputError(f"{file}: holds no settings, which are lines such as 'seed: 1'")
        _check_names_differ(file, root)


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
