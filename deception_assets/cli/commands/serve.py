"""The site, with its questions live."""

from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="On loopback; 0 picks one.")] = 8000,
) -> None:
    """Open the site on this machine, with forms that grade files and ask about pitchers."""
    import uvicorn

    from deception_assets.cli.services import LOOPBACK, free_port
    from deception_assets.loading import ROOT
    from deception_assets.settings import load_settings
    from deception_assets.store.folder import Store

    store, port = Store(), free_port(port, "--port")
    load_settings(store.root)
    typer.echo(
        f"Open http://{LOOPBACK}:{port} in a browser. It reads {store.root}. Ctrl-C stops it."
    )
    uvicorn.run(
        "deception_assets.web.app:app",
        host=LOOPBACK,
        port=port,
        log_level="warning",
        proxy_headers=False,
        ws="none",
        # A process keeps the code that it started with, and can't read what newer code has built.
        reload=True,
        reload_dirs=[str(ROOT)],
    )
