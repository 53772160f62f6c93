"""The entry point of the speed benchmarks. Each module of this folder is a subcommand."""

from importlib import import_module

import click

MODULES = (
    *("workflow", "commands", "folders", "formats", "undated", "faults"),
    *("linking", "sheets", "release", "examples", "review_page"),
    *("generate", "plain", "floor"),
)


class Benchmarks(click.Group):
    """Imports only the benchmark that runs, since measured processes inherit its peak memory."""

    def list_commands(self, context: click.Context) -> list[str]:
        return [module.replace("_", "-") for module in MODULES]

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name not in self.list_commands(context):
            return None
        return import_module(f"benchmarks.speed.{name.replace('-', '_')}").main


main = Benchmarks(help="Repeat the manual's figures on speed.")

if __name__ == "__main__":
    main()
