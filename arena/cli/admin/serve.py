"""The command that runs the site."""

import typer

from arena.cli import flags
from arena.cli.flags import switch, valued
from arena.cli.terminal import keep_output_private, notice
from arena.errors import UsageError

app = typer.Typer()


@app.command()
def serve(
    port: int = valued("N", "0 for any free port.", 8000, min=0, max=65535),
    host: str = valued("IP", "The address to listen on.", "127.0.0.1"),
    url: str | None = valued("URL", "The site's public address.", name="--url"),
    reset_organiser: bool = switch(
        "--reset-organiser", "Reset the organiser's password, and print a link."
    ),
    jobs: flags.Jobs = None,
    cluster: flags.Cluster = None,
    sandbox: flags.Sandbox = "auto",
) -> None:
    """Run the contest website. It also checks uploads and plays the ladder."""
    from arena.referee.settings import make_settings
    from arena.sandbox.probe import weaker_guarantees
    from arena.web.site import server

    address = server.Address(host, port, url)
    address.check()
    if cluster is not None and sandbox == "none":
        raise UsageError("With --cluster, uploads are still checked here, so they need a sandbox.")
    runner = flags.run_options(sandbox, jobs, cluster).runner(with_trials=True)
    if runner.sandbox.name == "none":
        notice("Warning: with no sandbox, anybody who can upload can take over this machine.")
    if url and not url.startswith("https:"):
        notice("Warning: without HTTPS, passwords are sent over the network unencrypted.")
    cores = runner.jobs_for(make_settings(flags.working_games()[0]))
    # It may print the link that creates the organiser's account.
    keep_output_private()
    server.serve(
        address,
        runner.sandbox.name,
        list(weaker_guarantees(runner.sandbox.open())),
        cores,
        cluster,
        reset_organiser,
        lambda t: print(t, flush=True),
    )
