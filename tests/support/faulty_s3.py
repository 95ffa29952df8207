"""A bucket in memory, served on loopback, with the faults and habits of other servers. It acts as a proxy too."""

import datetime
import ipaddress
import ssl
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

HANG_UP, BREAK_OFF = "hang up", "break off"


class FaultyS3(ThreadingHTTPServer):
    """Like many servers, it refuses aws-chunked uploads.

    Attributes:
        objects: The content of each key.
        faults: What the next requests meet: a status, HANG_UP, BREAK_OFF, or a function that gives a status.
        missing: The status for a key that is not there.
        forbidden: Keys that are listed, and may not be touched.
        listable: What a listing's prefix must start with.
        requests: The method, target and headers of each so far.
    """

    def __init__(self, certificate=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.objects, self.faults, self.requests = {}, deque(), []
        self.missing, self.forbidden, self.listable, self.port = 404, set(), "", self.server_address[1]
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def answer(self):
        server, target = self.server, urlsplit(self.path)
        server.requests.append((self.command, self.path, self.headers))
        if "aws-chunked" in self.headers.get("Content-Encoding", ""):
            self.close_connection = True
            return self.send(501)
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        key, fault = unquote(target.path[1:].partition("/")[2]), server.faults.popleft() if server.faults else None
        if fault == HANG_UP:
            self.close_connection = True
        elif fault == BREAK_OFF:
            self.close_connection = True
            self.send(200, server.objects[key], cut=1)
        elif fault:
            self.send(fault() if callable(fault) else fault)
        elif not key:
            self.list(dict(parse_qsl(target.query)).get("prefix", ""))
        elif key in server.forbidden:
            self.send(403)
        elif self.command == "PUT":
            server.objects[key] = content
            self.send(200)
        elif key not in server.objects:
            self.send(server.missing)
        elif self.command == "DELETE":
            del server.objects[key]
            self.send(204)
        else:
            self.send(200, server.objects[key])

    do_GET = do_HEAD = do_PUT = do_DELETE = answer

    def list(self, prefix):
        entry = "<Contents><Key>{}</Key><LastModified>2030-01-01T00:00:00Z</LastModified></Contents>"
        entries = "".join(entry.format(key) for key in sorted(self.server.objects) if key.startswith(prefix))
        if prefix.startswith(self.server.listable):
            self.send(200, f"<ListBucketResult>{entries}</ListBucketResult>".encode())
        else:
            self.send(403)

    def send(self, status, body=b"", cut=None):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body[:cut])

    def log_message(self, *_):
        """The tests read what the client prints."""


def write_certificate(path):
    """One for 127.0.0.1 that is its own CA, with its key in the same file."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=lab"), datetime.timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    certificate, pem = builder.add_extension(address, False).sign(key, hashes.SHA256()), serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + secret)
    return path
