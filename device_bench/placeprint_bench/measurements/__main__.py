import click

from placeprint_bench.measurements import (
    coarse,
    growth,
    instructions,
    interfaces,
    ladder,
    many_taught,
    rehang,
    scale,
    scorer,
    sets,
    sift,
    stress,
    teaching,
    verdicts,
    video,
    web,
)

click.Group(
    commands=[
        sets.accuracy,
        scorer.blind,
        scorer.fit,
        ladder.ladder,
        ladder.network,
        sift.sift,
        stress.stress,
        scale.scale,
        coarse.coarse,
        interfaces.interfaces,
        instructions.instructions,
        web.web,
        video.video,
        teaching.teaching,
        many_taught.many_taught,
        verdicts.verdicts,
        rehang.rehang,
        growth.growth,
    ]
)()
