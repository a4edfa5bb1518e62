"""Writing the translation."""

from functools import cached_property
from typing import Any
from zlib import crc32

from model.core.messages import InputError
from model.core.sampling import GREEDY, Strategy, narrowed, tempered
from model.core.transformer import PAD
from model.core.translator import MAX_OUTPUT_TOKENS, Output, output_limit
from model.lessons.beam import tree
from model.lessons.heads import is_mark
from model.lessons.reorder import ready_reorderings
from model.lessons.writing import Picks, Score, Writing, describe, samples, score, score_of, traced, written

from .common.cache import cached, keeping
from .common.cards import Outcome, Question, check_yourself, mistake, try_it
from .common.formula import formula_and_code
from .common.heads import opening_head, place
from .common.run import Run, SentenceSettings, head_id, trace_of, translator
from .common.translation import translation
from .common.view import View, figure, phrase, problem
from .lanes import Lane, require
from .link import flag, integer, number, option, text

HOT, SEEDS, WIDEST = 1.5, 8, 6
HOTTEST, MOST_KEPT, LEAST_SHARE, LAST_SEED = 3, 50, 0.05, 9999
LIMITS = {"temperature": (0, HOTTEST), "top_k": (1, MOST_KEPT), "top_p": (LEAST_SHARE, 1), "seed": (0, LAST_SEED)}
AFRESH: dict[str, Any] = dict.fromkeys(["method", "picks", "picked_in"])


class _UnmaskedRun(Run):
    """Without the mask no single pass shows every step, so the bar and the figures share one slow writing."""

    @property
    def translation(self) -> Output:
        return _writing(self, GREEDY, ()).translation


class Settings(SentenceSettings):
    method = option("greedy", ("greedy", "temperature", "top_k", "top_p"))
    temperature, top_p = number(1.0, 0, HOTTEST), number(0.9, LEAST_SHARE, 1)
    top_k, seed = integer(5, 1, MOST_KEPT), integer(1, 0, LAST_SEED)
    beam, search = integer(3, 1, WIDEST), flag(False)
    target, order = text(), option("swap", ("swap", "reverse", "shuffle"))

    @cached_property
    def run(self) -> Run:
        return (Run if self.mask else _UnmaskedRun)(self.sentence, self.switches)

    @property
    def strategy(self) -> Strategy:
        """Made of the settings that the chosen method uses."""
        if self.method == "greedy" or not self.temperature:
            return GREEDY
        top_k, top_p = self.top_k if self.method == "top_k" else None, self.top_p if self.method == "top_p" else 1.0
        return Strategy(self.temperature, top_k, top_p, self.seed)

    @property
    def fingerprint(self) -> str:
        """Goes in the link beside the picks, which hold only for this sentence and this vocabulary."""
        return f"{crc32(self.sentence.text.encode()):x}-{translator().tokenizer.fingerprint[:6]}"

    @property
    def picks(self) -> Picks:
        """`picks=2.345-5.77` forces token 345 at step 2 and token 77 at step 5, counting steps from 0."""

        def parse(typed: str) -> Picks:
            pairs = (pick.split(".") for pick in typed.split("-"))
            return tuple(sorted({int(step): int(token) for step, token in pairs}.items()))

        def valid(picks: Picks) -> bool:
            tokens = range(PAD + 1, translator().tokenizer.vocab_size)
            return then == now and all(step < MAX_OUTPUT_TOKENS and token in tokens for step, token in picks)

        then = self.read("picked_in", now := self.fingerprint, str)
        if then.partition("-")[0] != now.partition("-")[0]:
            return ()  # Another sentence has been typed since.
        return self.read("picks", (), parse, valid)


@keeping(megabytes=16)
def _writing(run: Run, strategy: Strategy, picks: Picks) -> Writing:
    if strategy == GREEDY and not picks and run.switches.mask:
        # The bar has written this already, and one pass over it is far quicker than writing it again.
        ids = run.translation.ids
        return describe(translator(), traced(translator(), trace_of(run.sentence, ids, run.switches), ids))
    return written(translator(), run.sentence, run.switches, strategy, picks)


def _scored(run: Run, ids: tuple[int, ...]) -> Score:
    return cached(score, translator(), run.sentence, ids, run.switches)


def _closest_call(run: Run) -> int:
    """The step of the normal translation with the strongest second choice, of those that look at a word if any do."""
    writing, head = _writing(run.normal, GREEDY, ()), opening_head(run, "cross")
    looked_at = writing.cross[place(head.site)[1], head.number].argmax(dim=-1)
    return int((writing.candidates.probabilities[:, 1] + ~is_mark(run.sentence.labels)[looked_at]).argmax())


def _at_closest_call(normal: Run) -> dict[str, Any]:
    step = _closest_call(normal)
    first, second = _writing(normal, GREEDY, ()).candidates.labels[step][:2]
    return {"step": step + 1, "first": first, "second": second}


def steps(settings: Settings) -> View:
    run, config = settings.run, translator().model.config
    writing = _writing(run, settings.strategy, settings.picks)
    return figure(
        "decoding/steps",
        "decoding.steps",
        writing=writing,
        source=run.sentence.labels,
        start=run.decoder_labels[0],
        sites=config.sites()["cross"],
        aligned=head_id(opening_head(run, "cross")),
        off=sorted(map(head_id, run.switches.heads_off)),
        settings={name: getattr(settings, name) for name in ("method", *LIMITS)},
        sampled=settings.strategy != GREEDY,
        limits=LIMITS,
        picks=settings.picks,
        fingerprint=settings.fingerprint,
        opening=min(_closest_call(run), len(writing.probability) - 1),
        vocabulary=config.vocab_size,
        limit=output_limit(run.sentence),
    )


def beam(settings: Settings) -> View:
    # The search costs several translations, so it follows the switches, or takes on a long sentence, only when asked.
    run, found = settings.run if settings.search else settings.normal, None
    if settings.search or "long" not in run.sentence.notices:
        require(Lane.HEAVY)
        found = cached(tree, translator(), run.sentence, run.switches, settings.beam, run.translation.ids)
    greedy = _writing(run, GREEDY, ())
    return figure(
        "decoding/beam",
        "decoding.beam",
        tree=found,
        width=settings.beam,
        widest=WIDEST,
        start=run.decoder_labels[0],
        greedy={"text": greedy.translation.text, "score": greedy.log_probability},
        asked=settings.search,
    )


def scores(settings: Settings) -> View:
    run, typed, yours, refusal = settings.run, settings.target.strip(), None, None
    try:
        yours = _scored(run, translator().read_target(run.sentence, typed)) if typed else None
    except InputError as error:
        refusal = problem(error)
    own = _writing(run, GREEDY, ())
    # Until something is typed, the model's own words in another order stand in. A long sentence is spared that pass.
    others = {} if "long" in run.sentence.notices else ready_reorderings(translator().tokenizer, own.translation.ids)
    return figure(
        "decoding/score",
        "decoding.score",
        own=score_of(own),
        yours=yours,
        reordered=_scored(run, others[settings.order]) if settings.order in others and not typed else None,
        orders=list(others),
        order=settings.order,
        refusal=refusal,
        language=run.sentence.target_language,
    )


def try_runner_up(settings: Settings) -> View:
    normal = settings.normal
    usual, step = _writing(normal, GREEDY, ()), _closest_call(normal)
    runner_up = int(usual.candidates.ids[step, 1])

    def measure() -> Outcome:
        before, after = usual.translation, _writing(normal, GREEDY, ((step, runner_up),)).translation
        same, texts = before.ids[step + 1 :] == after.ids[step + 1 :], {"before": before.text, "after": after.text}
        told = phrase(f"decoding.pick.{'recut' if before.text == after.text else 'becomes'}", **texts)
        return Outcome("same" if same else "changed", {"told": told})

    setup = AFRESH | {"picks": f"{step}.{runner_up}", "picked_in": settings.fingerprint}
    return try_it(settings, "decoding.pick", setup, measure, pointing={"step": step}, **_at_closest_call(normal))


def try_heat(settings: Settings) -> View:
    normal = settings.normal

    def measure() -> Outcome:
        texts = [sample.text for sample in cached(samples, translator(), normal.sentence, HOT, SEEDS)]
        equal = texts.count(normal.target.text)
        answer = "most" if 2 * equal > SEEDS else "some" if equal else "none"
        return Outcome(answer, {"equal": equal, "different": len(set(texts)), "first": texts[0]})

    setup = AFRESH | {"method": "temperature", "temperature": HOT, "seed": 1}
    return try_it(settings, "decoding.heat", setup, measure, hot=HOT, seeds=SEEDS)


def formula(settings: Settings) -> list[View]:
    writing = _writing(settings.run, settings.strategy, settings.picks)
    return formula_and_code(
        "decoding.formula",
        [
            r"p_i = \frac{e^{(z_i - z_\mathrm{max}) / T}}{\sum\nolimits_j e^{(z_j - z_\mathrm{max}) / T}}",
            r"\mathrm{chance}_i = \frac{p_i}{\sum\nolimits_{j\ \mathrm{kept}} p_j}",
        ],
        tempered,
        narrowed,
        worked="decoding/formula",
        writing={name: getattr(writing, name) for name in ("candidates", "tempered", "total", "chances", "kept")},
        temperature=settings.strategy.temperature,
        opening=min(_closest_call(settings.run), len(writing.probability) - 1),
    )


def one_word(settings: Settings) -> View:
    first_step, labels = _writing(settings.run, GREEDY, ()).cross[:, :, 0], settings.sentence.labels
    return mistake("decoding.one_word", tokens=len(labels), first=labels[0], rest=1 - first_step[..., 0].mean())


def review(settings: Settings) -> View:
    normal, config = settings.normal, translator().model.config
    usual = _writing(normal, GREEDY, ())
    tokens, count = len(normal.sentence.ids), len(usual.probability)
    best_two = usual.candidates.probabilities[_closest_call(normal), :2].tolist()
    one, other = (max(1, round(100 * share)) for share in best_two)
    share = round(100 * one / (one + other))
    shares = _at_closest_call(normal) | {"one": one, "other": other, "share": share}
    runs = [phrase("decoding.quiz.runs.answer", encoder=a, decoder=b) for a in (1, tokens) for b in (count, 1)]
    return check_yourself(
        "decoding.quiz",
        Question("decoding.quiz.runs", runs[0], runs[1:], {"steps": count}),
        Question("decoding.quiz.keys", tokens, [1, config.d_model, f"{config.vocab_size:,}"], {"tokens": tokens}),
        Question("decoding.quiz.top_k", f"{share}%", [f"{one}%", "50%", "100%"], shares),
    )


SECTIONS = (translation, steps, beam, scores, try_runner_up, try_heat, formula, one_word, review)
