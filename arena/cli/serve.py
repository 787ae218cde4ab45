"""The command that runs the site."""

from typing import Annotated

import typer
from typer import Option

from arena.cli import flags
from arena.cli.terminal import notice
from arena.errors import UsageError

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 for any free one.")] = 8000,
    host: Annotated[str, Option(metavar="IP", help="The address to listen on.")] = "127.0.0.1",
    url: Annotated[
        str | None, Option("--url", metavar="URL", help="Where a class reaches the site.")
    ] = None,
    reset_organiser: Annotated[
        bool, Option("--reset-organiser", help="Void the organiser's password, and print a link.")
    ] = False,
    jobs: flags.Jobs = None,
    cluster: flags.Cluster = None,
    sandbox: flags.Sandbox = "auto",
    move_ms: flags.ContestsOwn = None,
    memory_mb: flags.ContestsOwn = None,
) -> None:
    """Run the site, with the worker that checks uploads and plays the ladder."""
    from arena.protocol.plugin import installed_games
    from arena.service.setting import find_venue, make_terms
    from arena.web.site import server

    address = server.Address(host, port, url)
    address.check()
    venue = find_venue(sandbox, notice, jobs)
    if cluster is not None:
        if venue.sandbox.name == "none":
            raise UsageError("With --cluster, uploads need a sandbox here too. Leave out `none`.")
        venue = find_venue(venue.sandbox.name, notice, jobs, cluster)
    if venue.sandbox.name == "none":
        notice("Warning: with no sandbox, anybody who can upload can take over this machine.")
    if url and not url.startswith("https:"):
        notice("Warning: without HTTPS, passwords cross the network in the clear.")
    cores = venue.jobs_for(make_terms(next(iter(installed_games()))))
    server.serve(
        address, venue.sandbox.name, cores, cluster, reset_organiser, lambda t: print(t, flush=True)
    )
