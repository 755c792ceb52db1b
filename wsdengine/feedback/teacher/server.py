"""Speak to a language model by the OpenAI-compatible chat protocol."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from wsdengine.errors import InputError, ModelError, first_line, missing_extra
from wsdengine.hosts import is_loopback

_RETRIES = 3
"""The client waits longer before each, or for as long as the server asks."""
_NO_KEY = "no-key"
"""The client insists on a key, and local servers take any."""


class Reply(NamedTuple):
    text: str = ""
    is_whole: bool = True
    tokens_sent: int = 0
    tokens_received: int = 0
    fault: str | None = None
    """Why there is no text, if another request may yet succeed."""


class Server:
    """One model at one address. Nothing is sent until `reply` is called. Threads may share it."""

    def __init__(
        self, model: str, url: str | None, options: Mapping[str, Any] | None, timeout: float
    ) -> None:
        if not model.strip():
            raise InputError("The model has no name. Give the name that its server knows it by.")
        if timeout <= 0:
            raise InputError(f"The timeout is {timeout:g} seconds. Give more than 0.")
        self.model = model
        self.url = _checked(url or os.environ.get("OPENAI_BASE_URL"))
        self._options = {name: _parsed(value) for name, value in (options or {}).items()}
        if reserved := self._options.keys() & {"model", "messages", "stream"}:
            raise InputError(f"{min(reserved)} is not an option that can be set. Leave it out.")
        self._timeout = timeout
        self._key = os.environ.get("OPENAI_API_KEY", "").strip() or _NO_KEY
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError("OPENAI_API_KEY has characters that no key has. Set it again.")

    def body(self, messages: list[dict[str, str]]) -> dict[str, Any]:
        """No temperature or length is set unasked, since each is refused by some models."""
        return {"model": self.model, "messages": messages, **self._options}

    def __enter__(self) -> "Server":
        if self.url is None:
            raise InputError(
                "There is no default address for a language model. Give --url, such as "
                "http://localhost:11434/v1 for Ollama, or set OPENAI_BASE_URL."
            )
        try:
            import openai
        except ImportError:
            raise missing_extra("Asking a language model", "teach") from None
        # A redirect would take the text to an address that the user never gave. So would the
        # environment's proxy, if the server is on this machine.
        is_local = is_loopback(urlsplit(self.url).hostname or "")
        self._client = openai.OpenAI(
            base_url=self.url,
            api_key=self._key,
            timeout=self._timeout,
            max_retries=_RETRIES,
            http_client=openai.DefaultHttpxClient(follow_redirects=False, trust_env=not is_local),
        )
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def reply(self, messages: list[dict[str, str]]) -> Reply:
        """Raises `ModelError` for a fault that every other request would meet too."""
        import openai

        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=self.model, messages=[], extra_body=self.body(messages)
            )
        except openai.APITimeoutError:
            return Reply(fault=f"no reply came in {self._timeout:g} s; raise --timeout")
        except openai.APIConnectionError as error:
            cause = self._shown(error.__cause__ or error)
            return Reply(fault=f"cannot reach {self.url} ({cause}); is the server running?")
        except (openai.AuthenticationError, openai.PermissionDeniedError) as error:
            # The server's own message is left out, because it often quotes the key.
            raise ModelError(
                f"{self.url} refused access (HTTP {error.status_code}). Set OPENAI_API_KEY to a "
                f"key that may use {self.model}."
            ) from None
        except openai.APIStatusError as error:
            if error.status_code < 400 or error.status_code in (404, 405):
                raise ModelError(
                    f"{self.url} does not serve {self.model} (HTTP {error.status_code}). Check "
                    "the model's name and the address, which usually ends in /v1."
                ) from None
            return Reply(fault=self._shown(error))
        return self._read(response.text)

    def _read(self, body: str) -> Reply:
        try:
            completion = json.loads(body)
            choice, usage = completion["choices"][0], completion.get("usage") or {}
            return Reply(
                text=str(choice["message"].get("content") or ""),
                is_whole=choice.get("finish_reason") not in ("length", "content_filter"),
                tokens_sent=int(usage.get("prompt_tokens") or 0),
                tokens_received=int(usage.get("completion_tokens") or 0),
            )
        except (ValueError, LookupError, TypeError, AttributeError):
            return Reply(fault="the reply was not a chat completion; check the address")

    def _shown(self, error: BaseException) -> str:
        return first_line(error).replace(self._key, "***")[:300]


def _checked(url: str | None) -> str | None:
    """The address is printed, so it must hold no secret. A faulty one is not quoted either."""
    if not url:
        return None
    with suppress(ValueError):
        parts = urlsplit(url)
        is_plain = not (parts.username or parts.password or parts.query) and url.isprintable()
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and is_plain:
            return url
    raise InputError(
        "The model's address must be like http://localhost:11434/v1, with no password and no "
        "question mark. A key goes in OPENAI_API_KEY."
    )


def _parsed(value: Any) -> Any:
    """The command line gives every value as text, and a server wants 0 as a number."""
    if isinstance(value, str):
        with suppress(ValueError):
            return json.loads(value)
    return value
