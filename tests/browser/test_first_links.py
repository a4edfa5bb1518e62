"""Links as the first release documented them still open, with every setting kept. Never edit one to fit."""

from urllib.parse import parse_qsl

import pytest
from playwright.sync_api import expect

SHARED = "text=The+dog+chased+the+cat.&lang=en&scale=false&off=encoder.0.self.2,decoder.1.cross.0"
LINKS = [
    "?step=2&encoder_layers=12&decoder_layers=3&d_model=768&heads=12&d_ff=3072&vocab_size=50000",
    "?term=softmax",
    "tokens?corpus=english&step=3&size=60&least=3&drop=true&merge=2",
    "embeddings?token=1&word=cat&map=all&example=flower&radius=2",
    "positions?token=2&length=32&d_model=128&base=1000&offset=3&order=reverse",
    "attention?head=encoder.1.self.2&query=1&key=2&step=4&q=1,2&k1=3,4&k2=5,6&v1=1,0&v2=0,1&d_k=16",
    "heads?head=decoder.1.cross.0&token=1&as=lines&present=true&slide=1",
    "scaling?head=encoder.2.self.0&token=1&d_k=256&seed=3",
    "masks?head=decoder.0.self.1&step=2&how=multiply&edit=2&word=茶&other=Hello.",
    "block?layer=1&token=2&mates=alone&stack=trained&residual=false&norm=false&feed_forward=false",
    "decoding?method=top_p&temperature=1.5&top_k=3&top_p=0.5&seed=2&step=1&beam=2&target=狗追猫。&order=shuffle",
]


@pytest.mark.parametrize("link", LINKS, ids=lambda link: link.partition("=")[0])
def test_it_opens_whole(visitor, link):
    path, _, query = link.partition("?")
    params = dict(parse_qsl(f"{SHARED}&{query}"))
    assert visitor.open(path, **params).params == params
    expect(visitor.page.locator(".notices")).to_be_empty()
    assert "Scaling" in visitor.translation
