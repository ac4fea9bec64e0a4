import click

from placeprint_bench.measurements import scale, sets, sift, stress, teaching, video, web

click.Group(
    commands=[
        sets.accuracy,
        sets.few,
        sift.sift,
        stress.stress,
        scale.scale,
        web.web,
        video.video,
        teaching.teaching,
    ]
)()
