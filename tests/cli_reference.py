"""Write the command reference at the end of docs/cli.md."""

from pathlib import Path

from typer.main import get_command

from truism.cli import app

PAGE = Path(__file__).parents[1] / "docs" / "cli.md"
MARK = "<!-- `make docs` writes the rest of this page from the commands' help. -->\n"


def sections(command, name, parent=None):
    context = command.context_class(command, parent, name, terminal_width=110, help_option_names=[])
    if children := getattr(command, "commands", None):
        for child_name, child in children.items():
            yield from sections(child, child_name, context)
    else:
        yield f"\n### {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"


def page():
    written, _ = PAGE.read_text(encoding="utf-8").split(MARK)
    return written + MARK + "".join(sections(get_command(app), "truism"))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
