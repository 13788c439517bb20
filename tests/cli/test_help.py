"""What someone meets who does not know the commands yet."""

import click

from copydesk_cli.main import main
from support.blog import run_in


def test_the_list_of_commands_gives_each_first_sentence_whole(tmp_path):
    listed = " ".join(run_in(tmp_path, "--help").output.split())
    context = click.Context(main)
    for name in main.list_commands(context):
        first = " ".join(main.get_command(context, name).help.split()).split(". ")[0]
        assert f"{name} {first}" in listed


def test_a_mistyped_command_gets_a_suggestion(tmp_path):
    result = run_in(tmp_path, "stauts")
    assert result.exit_code == 2 and "'status'" in result.output
