"""What every group of commands does: it lists them by job, and refuses a repeated option."""

from collections import Counter
from typing import Any

import typer
from typer.core import TyperGroup


def group(help: str | None = None) -> typer.Typer:
    return typer.Typer(
        cls=_Group,
        help=help,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,  # Importing rich would double the time that --help takes.
        pretty_exceptions_enable=False,  # They print local variables, and so passwords.
        context_settings={"help_option_names": ["-h", "--help"]},
    )


def add_commands(app: typer.Typer, heading: str, commands: typer.Typer) -> None:
    """Add some commands to `app`, whose `--help` lists them under `heading`."""
    for command in commands.registered_commands:
        command.rich_help_panel = heading
    for subgroup in commands.registered_groups:
        subgroup.rich_help_panel = heading
    app.add_typer(commands)


class _Group(TyperGroup):
    # Contexts and formatters are `Any`, as their classes moved between versions of Typer.

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        name_width = max(map(len, self.commands))
        help_width = formatter.width - name_width - 6
        rows_by_heading: dict[str, list[tuple[str, str]]] = {}
        for name, command in self.commands.items():
            heading = getattr(command, "rich_help_panel", None) or "Commands"
            row = name.ljust(name_width), command.get_short_help_str(help_width)
            rows_by_heading.setdefault(heading, []).append(row)
        for heading, rows in rows_by_heading.items():
            with formatter.section(heading):
                formatter.write_dl(rows)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, command, arguments = super().resolve_command(ctx, args)
        if command is not None and not isinstance(command, TyperGroup):
            _refuse_repeats(command, command.context_class(command, ctx, name), arguments)
        return name, command, arguments


def _refuse_repeats(command: Any, context: Any, arguments: list[str]) -> None:
    """Typer would keep the last value of an option that takes one, and drop the rest in silence."""
    _, _, options_given = command.make_parser(context).parse_args(list(arguments))
    for option, times in Counter(options_given).items():
        if times > 1 and not (option.multiple or option.is_flag):
            context.fail(f"{option.opts[0]} takes one value, and is given {times} times. Keep one.")
