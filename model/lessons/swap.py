"""Which two words to exchange so that a sentence stays a sentence: "The cat chased the dog"."""

from itertools import combinations

import torch
from torch.nn.functional import cross_entropy, normalize

from ..core.tap import Switches, Tap
from ..core.translator import Sentence, Translator
from .reorder import movable, ready_orders, token_order, words

SHORTLIST = 8


@torch.no_grad()
def likeliest_swap(translator: Translator, sentence: Sentence, translation: tuple[int, ...]) -> tuple[int, ...]:
    """The word that goes in each place. The result is often grammatical, and not always.

    Words with similar embeddings can often take each other's place, unless they stand side by side. Of those pairs,
    it takes the one that the model is likeliest to write, given the tokens of `translation` but not their order.
    """
    model, units, ids = translator.model, words(translator.tokenizer, sentence.ids), torch.tensor(sentence.ids)
    texts = [unit.text.lower() for unit in units]
    pairs = [(one, other) for one, other in combinations(movable(units), 2) if other > one + 1]
    if not (pairs := [(one, other) for one, other in pairs if texts[one] != texts[other]]):
        return ready_orders(units)["swap"]
    rows = normalize(model.embedding(ids))
    directions = normalize(torch.stack([rows[unit.first : unit.stop].mean(dim=0) for unit in units]))
    alike = (directions @ directions.T).tolist()
    orders = [
        tuple({one: other, other: one}.get(place, place) for place in range(len(units)))
        for one, other in sorted(pairs, key=lambda pair: -alike[pair[0]][pair[1]])[:SHORTLIST]
    ]
    targets = ids[torch.tensor([token_order(units, order) for order in orders])]
    written = torch.cat([torch.full((len(orders), 1), translator.tokenizer.start(sentence.language)), targets], dim=1)
    source = torch.tensor([translation])
    memory = model.encode(source, Tap(Switches(positions=False))).expand(len(orders), -1, -1)
    decoded = model.decode(written[:, :-1], memory, source)
    losses = [cross_entropy(model.logits(x), target) for x, target in zip(decoded, targets, strict=True)]
    return orders[int(torch.stack(losses).argmin())]
