import click

from placeprint_bench.measurements import scale, sets, sift, stress, teaching, web

click.Group(
    commands=[
        sets.accuracy,
        sets.few,
        sift.sift,
        stress.stress,
        scale.scale,
        web.web,
        teaching.teaching,
    ]
)()
