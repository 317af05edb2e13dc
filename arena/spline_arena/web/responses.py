"""The bodies of responses. Each is encoded and compressed once, however many readers get it."""

import gzip
import json
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

WORTH_COMPRESSING = 2000


class Body(NamedTuple):
    media_type: str
    plain: bytes
    compressed: bytes | None

    @staticmethod
    def of_json(document: object) -> "Body":
        return Body._of("application/json", json.dumps(document, separators=(",", ":")))

    @staticmethod
    def of_html(page: str) -> "Body":
        return Body._of("text/html", page)

    @staticmethod
    def _of(media_type: str, text: str) -> "Body":
        plain = text.encode(errors="replace")
        return Body(media_type, plain, gzip.compress(plain, 1) if len(plain) > WORTH_COMPRESSING else None)

    def to(self, request: Request, status: int = 200) -> Response:
        if self.compressed and "gzip" in request.headers.get("accept-encoding", ""):
            return Response(self.compressed, status, {"Content-Encoding": "gzip"}, self.media_type)
        return Response(self.plain, status, media_type=self.media_type)
