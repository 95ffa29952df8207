"""Requests to an S3 server, through boto3, which reads AWS's variables and profiles as AWS's own tools do.

boto3 is imported where it is used, since a local folder needs none. Its errors quote endpoints, proxies and headers,
so none of their text is passed on.
"""

import dataclasses
import errno
import functools
import logging
import os
import random
import re
import time
from collections.abc import Callable
from typing import Any, TypeVar

from ...errors import InputError

T = TypeVar("T")

CONNECTIONS = 16

_ATTEMPTS = 10
"""With the waits between them, that outlasts an outage of a minute."""

_QUICK_ATTEMPTS = 2
_LONGEST_WAIT_SECONDS = 20
_PASSING = {408, 429, 500, 502, 503, 504, "RequestTimeout", "SlowDown", "OperationAborted"}
_REFUSED = {401, 403, "ExpiredToken", "InvalidToken", "TokenRefreshRequired"}
_ENDPOINT_FORM = "AWS_ENDPOINT_URL, or a profile's endpoint_url, must be http(s)://HOST[:PORT], with no credentials"


@dataclasses.dataclass
class _Server:
    client: Any
    attempts: int
    has_answered: bool = False  # until it has, silence more likely means a wrong address than an outage


def request(send: Callable[[Any], T], place: object, patiently: bool = True) -> T:
    """Call `send` with boto3's client, and again after each failure that may pass.

    boto3's own retries are off. They leave out a download that breaks off, and they draw on one quota, which an outage
    empties within a second when many files are being read.

    Raises:
        OSError: For `place`. It is a FileNotFoundError or a PermissionError where the server says so.
        InputError: AWS's settings cannot be used.
    """
    from botocore.exceptions import BotoCoreError, ClientError

    settings = [item for item in os.environ.items() if re.search("^AWS_|_PROXY$|_CA_BUNDLE$|^SSL_", item[0].upper())]
    server, attempt = _connect(hash(frozenset(settings)), os.getpid()), 1
    while True:
        try:
            answer = send(server.client)
        except (BotoCoreError, ClientError) as error:
            server.has_answered |= isinstance(error, ClientError)
            number, cause, may_pass = _diagnosis(error)
        else:
            server.has_answered = True
            return answer
        is_last = attempt >= _QUICK_ATTEMPTS and not (patiently and server.has_answered)
        if not may_pass or is_last or attempt >= server.attempts:
            raise OSError(number, cause, str(place))
        # Jobs that met one outage should not all come back at once.
        time.sleep(min(2 ** (attempt - 1), _LONGEST_WAIT_SECONDS) * random.SystemRandom().uniform(0.6, 1))
        attempt += 1


def forget_settings() -> None:
    """The next request reads the profiles again, which a user may have mended meanwhile."""
    _connect.cache_clear()


def _diagnosis(error: Exception) -> tuple[int, str, bool]:
    """An error's number, its cause in words that hold no secret, and whether another try may succeed."""
    from botocore import exceptions

    if isinstance(error, exceptions.ClientError):
        status = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode")
        code = error.response.get("Error", {}).get("Code")
        number = errno.ENOENT if status == 404 else errno.EACCES if {status, code} & _REFUSED else errno.EIO
        who = "the proxy" if status == 407 else "the server"
        cause = f"{who} answered {status}" + (f" ({code})" if code and code != str(status) else "")
        return number, cause, bool({status, code} & _PASSING)
    if isinstance(error, exceptions.SSLError):
        return errno.EIO, "TLS failed (a server with a CA of its own needs AWS_CA_BUNDLE)", True
    if isinstance(error, exceptions.ProxyConnectionError):
        return errno.EIO, "the proxy in HTTPS_PROXY or HTTP_PROXY refuses or does not answer", True
    if isinstance(error, exceptions.ConnectionError | exceptions.HTTPClientError | exceptions.IncompleteReadError):
        return errno.EIO, f"no answer came ({type(error).__name__})", True
    is_about_credentials = re.search("Credential|Token|SSO|Login", type(error).__name__)
    return errno.EACCES if is_about_credentials else errno.EIO, f"the request failed ({type(error).__name__})", False


@functools.lru_cache(maxsize=4)
def _connect(*_what_needs_a_new_client: int) -> _Server:
    import botocore.session
    from botocore import exceptions

    if (log := logging.getLogger("botocore")).level == logging.NOTSET:
        log.setLevel(logging.INFO)  # or a program that logs at DEBUG would log each request's token
    try:
        session = botocore.session.get_session()
        attempts = _setting(session, "max_attempts") or str(_ATTEMPTS)
        if not re.fullmatch("[1-9][0-9]{0,5}", attempts):
            raise InputError(f"AWS_MAX_ATTEMPTS must be a whole number from 1 up, not '{attempts}'")
        client = _new_client(session)
    except InputError:
        raise
    except (exceptions.ProfileNotFound, exceptions.ConfigParseError, exceptions.PartialCredentialsError) as error:
        raise InputError(f"Cannot use AWS's settings: {error}") from None  # these name a setting, and no value
    except (exceptions.BotoCoreError, OSError, ValueError) as error:
        cause = _ENDPOINT_FORM if "Invalid endpoint" in str(error) else type(error).__name__
        raise InputError(f"Cannot use AWS's settings: {cause}") from None
    if not re.fullmatch(r"https?://[^@?\s]+", client.meta.endpoint_url):
        raise InputError(_ENDPOINT_FORM)
    return _Server(client, int(attempts))


def _new_client(session: Any) -> Any:
    import ssl

    import boto3
    from botocore import UNSIGNED
    from botocore.config import Config

    config = Config(
        retries={"mode": "standard", "total_max_attempts": 1},
        connect_timeout=10,
        read_timeout=60,
        max_pool_connections=CONNECTIONS,
        signature_version=None if session.get_credentials() else UNSIGNED,  # a public bucket needs none
        # Many servers refuse the aws-chunked form of these. An upload's signature covers its content instead.
        request_checksum_calculation=_setting(session, "request_checksum_calculation") or "when_required",
        response_checksum_validation=_setting(session, "response_checksum_validation") or "when_required",
    )
    own_bundle = _setting(session, "ca_bundle") or os.environ.get("REQUESTS_CA_BUNDLE")
    return boto3.Session(botocore_session=session).client(
        "s3",
        region_name=os.environ.get("AWS_REGION") or None,
        verify=own_bundle or ssl.get_default_verify_paths().cafile,  # boto3's own list lacks the CAs that a site adds
        config=config,
    )


def _setting(session: Any, name: str) -> str | None:
    """What the user has set, by a variable or in the profile. boto3 would put its own default in place of None."""
    return os.environ.get(f"AWS_{name.upper()}") or session.get_scoped_config().get(name) or None
