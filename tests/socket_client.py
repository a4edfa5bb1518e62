"""A learner without a browser, who speaks Streamlit's own protocol over its websocket."""

import html
import re
from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect


@dataclass
class Reply:
    session: object = None
    translation: str = ""
    errors: list = field(default_factory=list)


class Learner:
    def __init__(self, socket):
        self.socket, self.cached = socket, []

    def open(self, path, /, **params):
        """What the page's own links and controls send: a move to this address. Returns when the script has ended."""
        request, reply, cached = BackMsg(), Reply(), []
        request.rerun_script.page_name = path
        request.rerun_script.query_string = urlencode(params)
        request.rerun_script.is_history_navigation = True
        request.rerun_script.cached_message_hashes.extend(self.cached)
        self.socket.send(request.SerializeToString())
        while not (message := ForwardMsg.FromString(self.socket.recv(timeout=120))).HasField("script_finished"):
            element = message.delta.new_element
            if message.metadata.cacheable or message.ref_hash:
                cached.append(message.ref_hash or message.hash)
            if message.HasField("new_session"):
                reply.session = message.new_session
            elif element.HasField("exception") or message.HasField("page_not_found"):
                reply.errors.append(str(message))
            elif 'class="results"' in element.html.body:
                reply.translation = html.unescape(re.sub(r"<[^>]+>", "", element.html.body))
        self.cached = cached
        return reply


@contextmanager
def learner_at(url):
    with connect(
        f"{url.replace('http', 'ws')}/_stcore/stream", max_size=None, compression=None, open_timeout=60
    ) as socket:
        yield Learner(socket)
