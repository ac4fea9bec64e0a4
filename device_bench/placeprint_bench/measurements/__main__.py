import click

from placeprint_bench.measurements import (
    coarse,
    growth,
    instructions,
    interfaces,
    ladder,
    loops,
    maps,
    rehang,
    scale,
    scorer,
    sets,
    sift,
    stock,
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
        loops.fit_loops,
        maps.maps,
        stock.stock,
        sift.sift,
        stress.stress,
        scale.scale,
        coarse.coarse,
        interfaces.interfaces,
        instructions.instructions,
        web.web,
        video.video,
        teaching.teaching,
        verdicts.verdicts,
        rehang.rehang,
        growth.growth,
    ]
)()
