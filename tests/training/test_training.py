from random import Random

import pytest
from safetensors.numpy import load_file

from localcite import InputError, Settings, Verifier
from localcite.evaluation.labelled import LabelledClaim, read_claims
from localcite.judges.protocol import Relation
from localcite.training import loop
from localcite.training.edits import EDITS, Seed
from localcite.training.examples import hold_out
from localcite.training.recipe import Recipe
from localcite.training.train import train

RECIPE = Recipe(layers=1, epochs=4, generated_share=0.5, learning_rate=0.01)
SOURCE = "Form 7 is signed by the clerk."
# This house reads "signed by the clerk" as "filed", which no general model could know.
ROWS = [
    LabelledClaim(id=claim, dataset="house", group="a", claim=claim, source=SOURCE, label=label)
    for claim, label in [("Form 7 is filed.", "supported"), ("Form 7 is lost.", "unsupported")]
]


class InterruptedRunError(Exception):
    pass


def stop_at_step_two(step, steps, loss):
    if step == 2:
        raise InterruptedRunError


def test_a_stopped_run_resumes_to_the_same_screen_which_has_learnt(tmp_path, monkeypatch, verifier):
    monkeypatch.setattr(loop, "_STEPS_PER_CHECKPOINT", 1)
    monkeypatch.setattr(loop, "_BATCHES_PER_STEP", 1)
    whole, resumed, steps = tmp_path / "whole", tmp_path / "resumed", []
    train(ROWS, whole, RECIPE, Settings(), lambda *_: None)
    with pytest.raises(InterruptedRunError):
        train(ROWS, resumed, RECIPE, Settings(), stop_at_step_two)
    with pytest.raises(InputError, match="another run"):
        train(ROWS, resumed, RECIPE.model_copy(update={"seed": 1}), Settings(), lambda *_: None)
    train(ROWS, resumed, RECIPE, Settings(), lambda step, *_: steps.append(step))

    assert steps == [3, 4]
    one, other = (load_file(folder / "adapter.safetensors") for folder in (whole, resumed))
    assert all((one[name] == other[name]).all() for name in one)
    before, after = (
        each.verify_case(ROWS[0].case()).claims[0].support
        for each in (verifier, Verifier(screen=str(resumed)))
    )
    assert after > before + 0.1


def test_rows_of_one_document_stay_on_one_side():
    learn, calibrate = hold_out(read_claims(["golden"]))
    assert calibrate
    assert not {row.group for row in learn} & {row.group for row in calibrate}


@pytest.mark.parametrize(("edit", "relation"), [(edit, relation) for edit, relation, _ in EDITS])
def test_every_edit_applies_and_a_fault_changes_the_pair(edit, relation):
    claim = "In 2019 the firm Tessera was often paying Borealis 40 euros, which increased the cost."
    seed = Seed(claim, claim, "Divers near Crete swim with seven hungry sharks, said Nikos.")
    pair = next(filter(None, (edit(seed, Random(number)) for number in range(20))))
    assert relation is Relation.SUPPORTED or pair != (claim, claim)
