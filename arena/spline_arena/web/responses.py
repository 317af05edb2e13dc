"""The bodies of responses. Each is encoded and compressed once, however many readers get it."""

import gzip
import json

from starlette.requests import Request
from starlette.responses import Response

WORTH_COMPRESSING = 2000


class Body:
    def __init__(self, text: str, media_type: str = "text/html") -> None:
        self.media_type = media_type
        self.plain = text.encode(errors="replace")
        self.compressed = gzip.compress(self.plain, 1) if len(self.plain) > WORTH_COMPRESSING else None

    @staticmethod
    def of_json(document: object) -> "Body":
        return Body(json.dumps(document, separators=(",", ":")), "application/json")

    def to(self, request: Request, status: int = 200) -> Response:
        if self.compressed and "gzip" in request.headers.get("accept-encoding", ""):
            return Response(self.compressed, status, {"Content-Encoding": "gzip"}, self.media_type)
        return Response(self.plain, status, media_type=self.media_type)
