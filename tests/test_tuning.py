from dataclasses import replace

from widebench.analysis.tuning import Choice, Trial, best, try_choices
from widebench.harness.catalog import Catalog
from widebench.harness.implementations import widest
from widebench.harness.request import Request


def test_both_multiply_methods_build_verify_and_are_timed(machine):
    mode = Catalog()["hctr2-aes128"]
    tuned = machine.target.model_copy(update={"defines": ("WB_IN_FLIGHT=4", "WB_SLOW_VECTORS")})
    machine = replace(machine, target=tuned)
    trials = try_choices(
        Request([mode], widest(mode, machine).name, [512], ["encrypt"]), machine, in_flight=[8]
    )
    assert [(trial.choice.defines, trial.reason) for trial in trials] == [
        (("WB_SLOW_VECTORS",), None),
        (("WB_SCHOOLBOOK", "WB_SLOW_VECTORS"), None),
    ]
    assert trials[0].cost == 1
    assert trials[1].cost > 0


def test_only_a_gain_beyond_the_noise_displaces_the_defaults():
    default, other, broken = Choice(8, False), Choice(6, True), Choice(4, False)

    def trials(cost):
        return [
            Trial(default, 1, "counted"),
            Trial(other, cost, "counted"),
            Trial(broken, None, "counted", "why"),
        ]

    assert best(trials(0.995)) == default
    assert best(trials(0.9)).defines == ("WB_IN_FLIGHT=6", "WB_SCHOOLBOOK")
