from pathlib import Path

import typer

from placeprint_bench.measurements import scale, sets, sift, stress, web

application = typer.Typer(add_completion=False, no_args_is_help=True)
for measurement in sets.accuracy, sift.sift, stress.stress, scale.scale, web.web:
    application.command()(measurement)
application(prog_name=f"python -m placeprint_bench.{Path(__file__).parent.name}")
