"""A server's API, as the commands call it."""

import json
import re
import urllib.error
import urllib.request
from http.client import HTTPException
from typing import Any


class ServerError(Exception):
    """The message is for the author. There is a `status` if the server refused, and none if it is away."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Server:
    def __init__(self, url: str, token: str | None, without_token: str, timeout: float) -> None:
        """`without_token` tells the author where to get one, and may name `{url}`."""
        self.url = url.rstrip("/").removesuffix("/api/v1")
        self._token = (token or "").strip()
        self._timeout = timeout
        if not re.match("https?://", url):
            raise ServerError("--server must start with http:// or https://.")
        if not re.fullmatch("[!-~]+", self._token):
            raise ServerError(without_token.format(url=self.url))
        self._opener = urllib.request.build_opener(_NoRedirects)

    def get(self, path: str) -> Any:
        return self.send(path, None, "")

    def post(self, path: str, **body: object) -> Any:
        return self.send(path, json.dumps(body).encode(), "application/json")

    def send(self, path: str, body: bytes | None, content_type: str) -> Any:
        headers = {"Authorization": f"Bearer {self._token}"} | (
            {"Content-Type": content_type} if body else {}
        )
        try:
            request = urllib.request.Request(f"{self.url}/api/v1/{path}", body, headers)
            with self._opener.open(request, timeout=self._timeout) as reply:
                return json.load(reply)
        except urllib.error.HTTPError as refusal:
            raise ServerError(self._explain(refusal), refusal.code) from refusal
        except json.JSONDecodeError as error:
            raise ServerError(f"{self.url} does not answer as sgtmajor does.") from error
        except (OSError, HTTPException, ValueError) as error:
            raise ServerError(f"Cannot reach {self.url}: {getattr(error, 'reason', error)}") from error

    def _explain(self, refusal: urllib.error.HTTPError) -> str:
        if moved_to := refusal.headers.get("Location"):
            return f"{self.url} redirects to {moved_to}. Give --server the address that it is really at."
        try:
            return " ".join(error["detail"] for error in json.load(refusal)["errors"])
        except (ValueError, LookupError, TypeError):
            return f"{self.url} answered {refusal.code} {refusal.reason}."


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """Following one would hand the token to another address, and drop the file."""

    def redirect_request(self, *arguments: Any) -> None:
        return None
