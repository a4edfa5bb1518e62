"""Many heads."""

from typing import Any

from model.core.tap import Head
from model.core.transformer import MultiHeadAttention
from model.lessons.change import typical_probability
from model.lessons.heads import attention_parameters, probability_without_each, sharpest
from model.lessons.resting import most_resting, rest

from .common.cache import cached
from .common.cards import Outcome, Question, check_yourself, mistake, try_it
from .common.formula import formula_and_code
from .common.heads import all_sites, axes, habits_of, head_name, opening_head, place
from .common.run import Run, SentenceSettings, head_id, translator
from .common.translation import translation
from .common.view import View, figure, phrase
from .link import one_of


class Settings(SentenceSettings):
    @property
    def site(self) -> str:
        sites = [site for of_kind in translator().model.config.sites().values() for site in of_kind]
        return self.read("site", sites[0], one_of(sites))


def _sizes() -> dict[str, Any]:
    config = translator().model.config
    return {"d_model": config.d_model, "d_k": config.d_k, "heads": config.heads}


def _group(run: Run, kind: str, sites: list[str]) -> dict[str, object]:
    rows, columns = axes(run, kind)
    if kind == "cross":  # A position looks up the word that it must write, so that is the label that lines up.
        rows = [f"→{label}" for label in run.target.labels]
    habits, numbers = habits_of(run), range(translator().model.config.heads)
    layers = [
        {"site": site, "weights": run.trace[f"{site}.weights"][0], "habits": [habits[Head(site, n)] for n in numbers]}
        for site in sites
    ]
    return {"kind": kind, "rows": rows, "columns": columns, "layers": layers}


def _probability(run: Run) -> float:
    return typical_probability(run.trace, run.target.ids)


def grid(settings: Settings) -> View:
    run = settings.run
    return figure(
        "heads/grid",
        "heads.grid",
        groups=[_group(run, kind, sites) for kind, sites in translator().model.config.sites().items()],
        opening=head_id(opening_head(run, "cross")),
        off=sorted(map(head_id, run.switches.heads_off)),
        probability=cached(_probability, run),
        normal_probability=cached(_probability, run.normal),
        changed=run != run.normal,
        mask=settings.mask,
    )


def _most_resting(normal: Run, kind: str, key: int) -> Head:
    return most_resting(normal.trace, translator().model.config.sites()[kind], key)


def _resting_place(run: Run, kind: str) -> dict[str, Any]:
    labels = axes(run, kind)[0]
    key = len(labels) - 1 if kind == "encoder" else 0
    head = cached(_most_resting, run.normal, kind, key)
    found = rest(run.trace, head, key)
    says = phrase(f"heads.resting.says.{found.kind}", token=labels[key])
    return {"head": head_name(head), "labels": labels, "rest": found, "says": says}


def resting(settings: Settings) -> View:
    places = [_resting_place(settings.run, kind) for kind in ("encoder", "decoder")]
    return figure("heads/resting", "heads.resting", places=places)


def join(settings: Settings) -> View:
    run, site = settings.run, settings.site
    return figure(
        "heads/join",
        "heads.join",
        site=site,
        sites=all_sites(),
        labels=axes(run, place(site)[0])[0],
        off=[head.number for head in sorted(run.switches.heads_off) if head.site == site],
        **{name: run.trace[f"{site}.{name}"][0] for name in ("input", "q", "heads", "concatenated", "output")},
    )


def try_sharpest_off(settings: Settings) -> View:
    normal, config = settings.normal, translator().model.config
    sharp, peak = sharpest(normal.trace, config)

    def measure() -> Outcome:
        without = cached(probability_without_each, translator(), normal.sentence, normal.target.ids)
        ranked = sorted(without, key=without.__getitem__)
        rank = ranked.index(sharp) + 1
        return Outcome(
            "most" if rank == 1 else "few" if rank <= 5 else "ordinary",
            {
                "rank": rank,
                "before": typical_probability(normal.trace, normal.target.ids),
                "after": without[sharp],
                "top": head_name(ranked[0]),
                "after_top": without[ranked[0]],
            },
        )

    setup, count = {"off": head_id(sharp)}, len(config.all_heads())
    return try_it(
        settings,
        "heads.try",
        setup,
        measure,
        pointing={"head": head_id(sharp)},
        head=head_name(sharp),
        peak=peak,
        count=count,
    )


def formula(settings: Settings) -> list[View]:
    return formula_and_code(
        "heads.formula",
        [
            r"\mathrm{head}_i = \mathrm{Attention}(\Q{X W_i^Q}, \K{X W_i^K}, \V{X W_i^V})",
            r"\mathrm{MultiHead}(X) = \mathrm{Concat}(\mathrm{head}_1, \dots, \mathrm{head}_h)\, W^O",
        ],
        MultiHeadAttention.split,
        MultiHeadAttention.forward,
        tokens=len(settings.sentence.ids),
        **_sizes(),
    )


def review(settings: Settings) -> list[View]:
    normal, config = settings.normal, translator().model.config
    counts = {f"{cached(attention_parameters, config, heads):,}" for heads in (1, config.heads, 4 * config.heads)}
    queries, keys, d_k = len(normal.target.ids), len(normal.sentence.ids), config.d_k
    shapes = [f"{keys} × {queries}", f"{keys} × {d_k}", f"{queries} × {config.d_model}", f"{keys} × {keys}"]
    doubled = _sizes() | {"double": 2 * config.heads, "half": d_k // 2}
    return [
        mistake("heads.parameters", many=4 * config.heads, counts=" / ".join(counts), **_sizes()),
        mistake("heads.explains"),
        check_yourself(
            "heads.quiz",
            Question("heads.quiz.shape", f"{queries} × {keys}", shapes, {"queries": queries, "keys": keys}),
            Question("heads.quiz.width", d_k // 2, [d_k, 2 * d_k, config.d_model], doubled),
            Question("heads.quiz.total", keys, [1, keys * keys, keys * config.heads], {"keys": keys}),
        ),
    ]


SECTIONS = (translation, grid, resting, join, try_sharpest_off, formula, review)
