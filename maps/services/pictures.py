"""Map pictures. Each upload is re-encoded, so only its pixels are stored and served."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO
from typing import IO

from PIL import Image, ImageOps

from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from maps.models import Layout, Picture

MAX_MEGABYTES = 10
MAX_MEGAPIXELS = 40
MAX_SIDE_PIXELS = 3_072
FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
CONTENT_TYPE = "image/webp"


@dataclass(frozen=True)
class EncodedPicture:
    data: bytes
    ratio: float


def encode_picture(upload: IO[bytes], size: int) -> EncodedPicture:
    """Validate `upload` of `size` bytes, and re-encode it as an upright, downscaled WebP."""
    if size > MAX_MEGABYTES * 1_000_000:
        raise RuleViolationError(
            f"That file is {size / 1_000_000:,.1f} MB, and the limit is {MAX_MEGABYTES} MB."
        )
    with _open_image(upload, FORMATS) as image:
        upright = ImageOps.exif_transpose(image).convert("RGBA" if image.has_transparency_data else "RGB")
    scale_divisor = max(1, max(upright.size) / MAX_SIDE_PIXELS)
    upright = upright.resize(
        (round(upright.width / scale_divisor) or 1, round(upright.height / scale_divisor) or 1)
    )
    data = BytesIO()
    upright.save(data, "WEBP", quality=82, method=2)
    return EncodedPicture(data.getvalue(), upright.height / upright.width)


def validate_stored_picture(data: bytes) -> None:
    """Raise RuleViolationError unless `data` is a complete WebP within the pixel limit."""
    with _open_image(BytesIO(data), ("WEBP",)) as image:
        image.load()


def compute_digest(data: bytes) -> str:
    return sha256(data).hexdigest()


def attach_picture(game: Game, layout: Layout, encoded: EncodedPicture) -> None:
    """Store `encoded` unless the campaign has an identical picture, and link `layout` to it."""
    lookup = {"campaign": game.campaign, "digest": compute_digest(encoded.data)}
    picture = Picture.objects.filter(**lookup).only("pk").first() or Picture.objects.create(
        **lookup, data=encoded.data
    )
    layout.picture_id, layout.picture_ratio = picture.pk, encoded.ratio


@contextmanager
def _open_image(file: IO[bytes], formats: tuple[str, ...]) -> Iterator[Image.Image]:
    """Open `file`, checking the size in its header so that a decompression bomb is never decoded."""
    limit = f"the limit is {MAX_MEGAPIXELS} megapixels"
    try:
        with Image.open(file, formats=formats) as image:
            if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
                raise RuleViolationError(
                    f"That picture is {image.width:,} × {image.height:,} pixels, and {limit}."
                )
            yield image
    except Image.DecompressionBombError:
        raise RuleViolationError(f"That picture has far too many pixels: {limit}.") from None
    except OSError, ValueError, SyntaxError:
        raise RuleViolationError("That is not a whole PNG, JPEG, WebP or GIF picture.") from None
