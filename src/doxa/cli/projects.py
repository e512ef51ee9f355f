"""The option that names a project, and the check that it is there."""

import click

from doxa.client.blocking import Client
from doxa.model.errors import NotFound

project_option = click.option(
    "--project", "-p", envvar="DOXA_PROJECT", show_envvar=True, required=True, help="The project's name."
)


def check_known(kb: Client, revision: int) -> None:
    """An empty file would hide a misspelt name, or a date that begins before the first write."""
    if revision:
        return
    if not any(each.name == kb.project for each in kb.projects()):
        raise NotFound(f"There is no project {kb.project}; list them with `doxa projects`.")
    click.echo("Nothing had been recorded by then. A date alone means its start, in UTC.", err=True)
