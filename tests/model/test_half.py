"""The quickened model that the app runs is the plain model."""

import pytest
import torch

from model.core.tap import ALL_ON, Tap
from pages.data.common import run
from pages.data.course import EXAMPLES


@pytest.fixture(scope="module")
def quick():
    return run.translator()


@pytest.mark.parametrize("switches", [ALL_ON, *map(ALL_ON.flipped, ["mask", "scale", "positions", "feed_forward"])])
def test_it_writes_and_traces_the_same(translator, quick, switches):
    for text in *EXAMPLES["en"], *EXAMPLES["zh"]:
        sentence = translator.read(text)
        written = translator.translate(sentence, switches)
        assert quick.translate(sentence, switches) == written
        ours, plain = (each.trace(sentence, written.ids, switches) for each in (quick, translator))
        torch.testing.assert_close(dict(ours), dict(plain), rtol=1e-3, atol=1e-3 if switches.scale else 2e-2)


def test_it_shows_the_same_weights_and_passes_the_same_gradient(translator, quick):
    def gradient(model):
        nudge = torch.zeros(model.config.d_model, requires_grad=True)
        tap = Tap(edit=lambda name, tensor: tensor + nudge if name == "encoder.input" else tensor)
        model(torch.tensor([[500, 600, 1]]), torch.tensor([[2, 700]]), tap)[0, -1, 800].backward()
        return nudge.grad

    torch.testing.assert_close(dict(quick.model.named_parameters()), dict(translator.model.named_parameters()))
    torch.testing.assert_close(gradient(quick.model), gradient(translator.model), rtol=1e-3, atol=1e-4)
