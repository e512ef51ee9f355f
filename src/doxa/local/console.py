"""Where progress is shown. Standard output is kept for results, and for the MCP protocol."""

from rich.console import Console

console = Console(stderr=True, highlight=False)


def say(message: str) -> None:
    console.print(message, markup=False, soft_wrap=True)
