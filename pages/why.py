"""Why attention won."""

from typing import Any

from model.toy import cost, plans
from model.toy.loop import History
from model.toy.rivals import KERNEL, AdditiveAttention
from pages.ui import params
from pages.ui.live import Runs, Slot, live, seed, try_live
from pages.ui.memory import recall
from pages.ui.sections import Outcome, Question, check_yourself, formula_and_code, mistake
from pages.ui.view import figure

name = params.option("task", plans.RACE_TASKS[0], plans.RACE_TASKS)
plan = plans.race(name, seed("seed"))
lengths = plan.task.lengths
race = live(
    Slot("race", plan, f"race_{name}"),
    lambda runs: figure("why/race", "why.race", **runs.data, task=name, tasks=plans.RACE_TASKS, lengths=lengths),
)

by_kind = {history.recipe.architecture: history for history in race.histories}
fixed, additive = by_kind["gru"].last, by_kind["additive"].last
assert additive.attention is not None
reading: dict[str, Any] = {key: race.data[key] for key in ("rows", "columns")} | {"weights": additive.attention[0, 0]}
figure(
    "why/context",
    "why.context",
    **reading,
    answer=plan.task.answers[plan.task.probe][0],
    outputs={"gru": fixed.outputs[0], "additive": additive.outputs[0]},
    widths={kind: by_kind[kind].recipe.d_model for kind in ("gru", "additive")},
    step=additive.step,
    recorded=not race.job,
)

d = params.option("d", 128, cost.WIDTHS)
attempt = params.integer("timing", 0, 0, 10**9)
times = recall(cost.milliseconds, d, attempt)
costs = {kind: [cost.cost(kind, n, d)._asdict() for n in cost.LENGTHS] for kind in cost.KINDS}
figure("why/cost", "why.cost", costs=costs, times=times, lengths=cost.LENGTHS, d=d, widths=cost.WIDTHS, k=KERNEL)

decoders = Slot("decoders", plans.decoders(seed("decoder_seed")), "decoders")


def draw_decoders(runs: Runs) -> Any:
    return figure("why/decoders", "why.decoders", **runs.data, tokens=runs.plan.task.alphabet.tokens)


def judge(histories: list[History]) -> Outcome:
    stepwise, one_pass = (history.last for history in histories)
    assert one_pass.draws
    share = one_pass.accuracy / max(stepwise.accuracy, 0.01)
    answer = "cured" if share >= 0.9 else "helped" if share >= 0.2 else "same"
    return Outcome(answer, {"drawn": one_pass.draws.accuracy, "greedy": one_pass.accuracy, "other": stepwise.accuracy})


live(decoders, draw_decoders, "why.try")
try_live(decoders, "why.try", {"decoder_at": None}, judge)

formula_and_code(
    "why.formula",
    r"""\begin{aligned}
    e_{tj} &= w^\top \tanh(\Q{W_q s_{t-1}} + \K{W_k h_j}) \\
    \alpha_{tj} &= \mathrm{softmax}_j(e_{tj}) \qquad c_t = \sum_j \alpha_{tj}\, \V{h_j}
    \end{aligned}""",
    AdditiveAttention.attend,
    worked="why/worked",
    **reading,
)

longest = cost.LENGTHS[-1]
mistake(
    "why.cheaper",
    d=d,
    n=longest,
    factor=longest // d,
    attention=times["attention"][-1],
    recurrent=times["recurrent"][-1],
)
count = len(reading["columns"])
mistake("why.additive", peak=reading["weights"].amax(dim=1).mean().item(), count=count, even=1 / count)

n, width = lengths[-1], by_kind["gru"].recipe.d_model
check_yourself(
    "why.quiz",
    Question("why.quiz.context", width, [n, n * width, n * n], {"n": n, "width": width}),
    Question("why.quiz.even", d, [d // 2, 2 * d, d * d], {"d": d}),
    Question("why.quiz.mixed", "1 / 32", ["1 / 2", "1 / 6", "1 / 64"]),
)
