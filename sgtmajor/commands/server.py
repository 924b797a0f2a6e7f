"""A client for a server's API, for the commands."""

import re
import ssl
from typing import Any

import httpx


class ServerError(Exception):
    """A call failed. `status` is the HTTP status, or None if there was no usable reply."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Server:
    def __init__(self, url: str, token: str | None, without_token: str, timeout: float) -> None:
        """`without_token` is the message for a missing token, and may contain `{url}`."""
        self.url = url.rstrip("/").removesuffix("/api/v1")
        token = (token or "").strip()
        if not re.match("https?://", url):
            raise ServerError("--server must start with http:// or https://.")
        if not re.fullmatch("[!-~]+", token):
            raise ServerError(without_token.format(url=self.url))
        self._client = httpx.Client(
            headers={"Authorization": f"Bearer {token}"},
            timeout=timeout,
            # Trust the system's certificates, which may include a private authority's.
            verify=ssl.create_default_context(),
            # Follow no redirect, since it could send the token or the file to another address.
            follow_redirects=False,
            # Reuse no connection, since the server may close an idle one just as it is reused.
            limits=httpx.Limits(max_keepalive_connections=0),
        )

    def get(self, path: str) -> Any:
        return self._call("GET", path)

    def get_all(self, path: str) -> list[Any]:
        """Return the results on every page of a list."""
        results = []
        while path:
            page = self.get(path)
            results += page["results"]
            path = (page["next"] or "").partition("/api/v1/")[2]
        return results

    def post(self, path: str, **body: object) -> Any:
        return self._call("POST", path, json=body)

    def patch(self, path: str, **body: object) -> Any:
        return self._call("PATCH", path, json=body)

    def upload(self, path: str, filename: str, content: bytes, **fields: str) -> Any:
        # An argument that is not valid UTF-8 arrives with surrogates, which cannot be sent.
        data = {name: value.encode(errors="replace") for name, value in fields.items()}
        return self._call("POST", path, data=data, files={"file": (filename, content)})

    def _call(self, method: str, path: str, **content: Any) -> Any:
        try:
            reply = self._client.request(method, f"{self.url}/api/v1/{path}", **content)
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise ServerError(f"Cannot reach {self.url}: {error}") from error
        if not reply.is_success:
            raise ServerError(self._explain(reply), reply.status_code)
        try:
            return reply.json()
        except ValueError as error:
            raise ServerError(f"{self.url} does not answer as sgtmajor does.") from error

    def _explain(self, reply: httpx.Response) -> str:
        if moved_to := reply.headers.get("Location"):
            return f"{self.url} redirects to {moved_to}. Give --server the address that it is really at."
        try:
            return " ".join(error["detail"] for error in reply.json()["errors"])
        except (ValueError, LookupError, TypeError):
            return f"{self.url} answered {reply.status_code} {reply.reason_phrase}."
