"""The plate, for `antinode screenshot`."""

import pyvista as pv

from antinode.models.body.solved import Solved
from antinode.models.body.solving import solve_body
from antinode.models.plate.experiment import Experiment
from antinode.models.plate.parameters import PlateParameters
from antinode.models.shapes.reading import load_shape
from antinode.physics.engine.engine import Engine
from antinode.physics.modal.tone import Tone
from antinode.scene.body.stage import Exhibit, Stage
from antinode.scene.camera import Pose
from antinode.scene.plate.apparatus import SIDE, Apparatus
from antinode.scene.plate.mount import Look
from antinode.scene.studio import Quality, Studio

_MODE, _MODES = 34, 48  # the one that is driven, and how many are solved
_SECONDS = 2.2  # by which a few grains have still to find a line


def plate(plotter: pv.Plotter) -> Pose:
    """A free square of aluminium, with sand on it, driven at one of its resonances."""
    parameters = PlateParameters()
    solved = Solved.of(solve_body(load_shape("square").outline, parameters.unsized, _MODES))
    body = parameters.sounding(solved.modes, solved.acoustics)
    exhibit = Exhibit.of(solved.modes, solved.surface, Look.of(parameters, parameters.size).mount)
    engine = Engine()
    tone = Tone(engine.rate)
    tone.connect(engine)
    experiment = Experiment(tone, solved, body, parameters, exhibit.mount.floor / SIDE)
    experiment.sprinkle()
    experiment.driver.tune(body.frequencies[_MODE])
    experiment.driver.switch(True)
    for _ in range(round(10 * _SECONDS)):
        engine.render(engine.rate // 10)
        experiment.advance()
    stage = Stage(Studio(plotter, Quality.BEST))
    stage.show([exhibit])
    Apparatus(stage.studio, stage.stands[0]).show(experiment)
    return stage.pose("Front")
