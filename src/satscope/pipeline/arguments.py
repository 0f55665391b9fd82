"""Check the arguments of `satscope run`, before Snakemake misreads them or gives up."""

import json
from collections.abc import Sequence
from pathlib import Path

from satscope.errors import InputError
from satscope.pipeline.assignments import split_assignment
from satscope.pipeline.settings_files import PATH_SETTINGS, check_settings_files


def checked_arguments(arguments: Sequence[str]) -> list[str]:
    """The arguments, spelt so that Snakemake reads what the user meant."""
    files = []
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
            elif not option and split_assignment(word):
                raise InputError(f"'{word}' is a setting, so put --config before it")
        words.append(word)
    if sum(word in ("--config", "-C") for word in words) > 1:
        raise InputError("only the last --config would count; put all the settings after one")
    if sum(word in ("--configfile", "--configfiles") for word in words) > 1:
        raise InputError("only the last --configfile would count; put all the files after one")
    check_settings_files(files)
    return words


def _setting(word: str) -> str:
    """Snakemake takes no dot in a name, and reads every value as YAML."""
    if not (parts := split_assignment(word)):
        raise InputError(
            f"--config takes NAME=VALUE, not '{word}'. "
            "Put targets before --config, and quote a value that holds a space."
        )
    (name, *keys), value = parts
    if keys:
        is_yaml = len(keys) == 1 and value.startswith(("[", "{"))
        text = value if is_yaml else _quoted(value)
        for key in reversed(keys):
            text = f"{{{_quoted(key)}: {text}}}"
        return f"{name}={text}"
    # Quoted, or YAML cuts "run #2" and rounds 1.10.
    if name in PATH_SETTINGS and value and value[0] not in "'\"":
        return f"{name}= {_quoted(value)} "  # outermost quotes get stripped
    return word


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
