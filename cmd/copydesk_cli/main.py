"""The `copydesk` group. A command's module is imported only when that command runs."""

import ast
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from copydesk_cli.error_handler import handled

# Each command lives in the module of its own name, as its first function.
SECTIONS = {
    "Set up": ["init", "demo", "login", "doctor", "hooks", "approvers", "ledger"],
    "Find a subject": ["scan", "ideas", "brief", "research"],
    "Write and approve": ["new", "check", "photos", "advance", "approve", "withdraw", "rename"],
    "Review as a team": ["submit", "queue", "comment", "resolve"],
    "Publish": ["gate", "audit", "publish", "schedule", "share", "reconcile"],
    "Look": ["status", "calendar", "log", "diff", "serve", "lsp", "graph", "rules", "eval", "report"],
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in SECTIONS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = import_module(f"copydesk_cli.commands.{cmd_name}")
        return next(
            value
            for value in vars(module).values()
            if isinstance(value, click.Command) and value.name == cmd_name
        )

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Click suggests only among commands that are loaded, and these load late."""
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand:
            raise click.NoSuchCommand(args[0], possibilities=self.list_commands(ctx), ctx=ctx) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for section, names in SECTIONS.items():
            with formatter.section(section):
                formatter.write_dl([(f"{name:9}", _summary(name)) for name in names])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`--verbose` may also follow the command's name."""
        end = args.index("--") if "--" in args else len(args)
        rest = ctx.meta["arguments"] = [arg for arg in args[:end] if arg != "--verbose"] + args[end:]
        return super().parse_args(ctx, ["--verbose"] * (rest != args) + rest)

    def invoke(self, ctx: click.Context) -> Any:
        passing = (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError)
        with handled(ctx.meta["arguments"], verbose=ctx.params["verbose"], passing=passing):
            return super().invoke(ctx)


def _summary(name: str) -> str:
    """Read from the source: importing every command would make `--help` wait for the whole engine."""
    module = ast.parse((Path(__file__).with_name("commands") / f"{name}.py").read_bytes())
    function = next(node for node in module.body if isinstance(node, ast.FunctionDef))
    return click.Command(name, help=ast.get_docstring(function)).get_short_help_str(200)


@click.group("copydesk", cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="copydesk")
@click.option("--verbose", is_flag=True, help="Log each Git command, request and step to standard error.")
def main(verbose: bool) -> None:
    """Check, approve and publish a blog that lives in Git, and share each post once on every channel.

    Start with `copydesk init blog`, or see the whole job with `copydesk demo`.
    """
