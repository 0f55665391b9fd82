"""The `satscope` command. Subcommands import the library only once they run."""

import typer

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


def main() -> None:
    app()
