"""Pictures and sound as phones and laptops save them."""

import wave
from base64 import b64encode
from dataclasses import dataclass
from io import BytesIO

import numpy as np
import torch
from PIL import Image, ImageOps
from torch import Tensor

from ..messages import InputError

MAX_MEGABYTES = 25
MAX_MEGAPIXELS = 64
SIDE = 224
"""Of the square that ViT reads."""
RATE = 16_000
MAX_SECONDS = 30
"""Whisper's window."""
LEAST_SECONDS = 0.1
_PICTURE_FORMATS = ["JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP"]
# FFmpeg also knows playlists, which name other files and addresses.
_SOUND_ONLY = {"format_whitelist": "wav,aiff,flac,mp3,aac,ogg,mov,matroska", "protocol_whitelist": "none"}


@dataclass(frozen=True)
class Picture:
    pixels: bytes
    """RGB, SIDE × SIDE."""
    address: str
    """A sharper copy for the page, as a data URL."""

    def image(self) -> Image.Image:
        return Image.frombytes("RGB", (SIDE, SIDE), self.pixels)


@dataclass(frozen=True)
class Sound:
    pcm: bytes
    """One channel of 16-bit samples at RATE."""

    @property
    def samples(self) -> Tensor:
        return torch.from_numpy(np.frombuffer(self.pcm, np.int16) / np.float32(32768))

    @property
    def seconds(self) -> float:
        return len(self.pcm) / 2 / RATE

    @property
    def address(self) -> str:
        with wave.open(saved := BytesIO(), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(self.pcm)
        return _data_url("audio/wav", saved)

    def loudness(self, slices: int) -> Tensor:
        """The largest sample in each slice of time."""
        return torch.nn.functional.adaptive_max_pool1d(self.samples.abs()[None], slices)[0]


def _data_url(kind: str, file: BytesIO) -> str:
    return f"data:{kind};base64,{b64encode(file.getvalue()).decode()}"


def _check_size(data: bytes, file: str) -> None:
    if len(data) > MAX_MEGABYTES * 2**20:
        raise InputError("pretrained.errors.too_large", file=file, limit=MAX_MEGABYTES)


def read_picture(data: bytes, file: str) -> Picture:
    """Upright, on white where it is transparent, and squeezed into a square. `file` is the name that an error gives."""
    _check_size(data, file)
    try:
        opened = Image.open(BytesIO(data), formats=_PICTURE_FORMATS)
        if opened.width * opened.height > MAX_MEGAPIXELS * 2**20:
            raise Image.DecompressionBombError
        image = _opaque(ImageOps.exif_transpose(opened))
    except Image.DecompressionBombError as error:
        raise InputError("pretrained.errors.too_many_pixels", file=file, limit=MAX_MEGAPIXELS) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InputError("pretrained.errors.not_picture", file=file) from error
    image.resize((2 * SIDE, 2 * SIDE), reducing_gap=2).save(shown := BytesIO(), "JPEG", quality=85)
    return Picture(image.resize((SIDE, SIDE), Image.Resampling.BILINEAR).tobytes(), _data_url("image/jpeg", shown))


def _opaque(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey to white.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


def read_sound(data: bytes, file: str) -> Sound:
    """Mixed down to one channel and resampled. Decoding stops as soon as it is over the limit."""
    import av

    _check_size(data, file)
    resampler, pcm = av.AudioResampler("s16", "mono", RATE), bytearray()
    try:
        with av.open(BytesIO(data), "r", options=_SOUND_ONLY) as container:
            for frame in container.decode(audio=0):
                pcm += b"".join(part.to_ndarray().tobytes() for part in resampler.resample(frame))
                if len(pcm) > 2 * RATE * MAX_SECONDS:
                    break
            pcm += b"".join(part.to_ndarray().tobytes() for part in resampler.resample(None))
    except (av.FFmpegError, IndexError, ValueError, OSError) as error:
        raise InputError("pretrained.errors.not_sound", file=file) from error
    sound = Sound(bytes(pcm))
    if not LEAST_SECONDS <= sound.seconds <= MAX_SECONDS:
        raise InputError("pretrained.errors.wrong_length", file=file, least=LEAST_SECONDS, limit=MAX_SECONDS)
    return sound
