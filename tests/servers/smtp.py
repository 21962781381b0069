"""A real SMTP server on loopback, with certificates from a throw-away authority."""

import asyncio
import ssl
import threading
from dataclasses import dataclass
from email import message_from_bytes, policy
from email.message import EmailMessage

import trustme
from aiosmtpd.smtp import SMTP, AuthResult

USER, PASSWORD = "home@example.org", "correct-horse-battery"


@dataclass
class Arrival:
    to: list[str]
    mail: EmailMessage
    encrypted: bool

    @property
    def text(self):
        return self.mail.get_content().replace("\r\n", "\n")


class MailServer:
    """`replies` scripts its answers: by recipient's address, or under "MAIL" or "DATA".

    `hold("RCPT")` or `hold("DATA")` makes it stop there, DATA after keeping the mail, until `release()`.
    """

    def __init__(self, folder, security="starttls", name="127.0.0.1"):
        self.security, self.port = security, 0
        self.arrived, self.replies, self.hang_up_after_data = [], {}, False
        self.holding, self._hold_at = threading.Event(), None
        authority, self._tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(name).configure_cert(self._tls)
        self.authority_file = folder / f"mail-authority-{id(self)}.pem"
        authority.cert_pem.write_to_path(self.authority_file)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self):
        self._thread.start()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._call(self._finish())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _call(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(30)

    async def _finish(self):
        sessions = asyncio.all_tasks() - {asyncio.current_task()}
        for session in sessions:
            session.cancel()
        await asyncio.gather(*sessions, return_exceptions=True)

    def start(self):
        tls = self._tls if self.security == "tls" else None
        self._listener = self._call(self._loop.create_server(self._session, "127.0.0.1", self.port, ssl=tls))
        self.port = self._listener.sockets[0].getsockname()[1]

    def stop(self):
        async def close():
            self._listener.close()

        self._call(close())

    def hold(self, command):
        self.holding.clear()
        self._hold_at = command

    def release(self):
        self._hold_at = None

    def connect(self, home, by="Dana", **changes):
        login = {} if self.security == "none" else {"user": USER, "password": PASSWORD}
        settings = {"port": self.port, "security": self.security, **login, **changes}
        return home.session(by).connections.connect_mail("127.0.0.1", USER, **settings)

    def _session(self):
        starttls = self.security == "starttls"
        return SMTP(
            self,
            hostname="localhost",
            loop=self._loop,
            tls_context=self._tls if starttls else None,
            require_starttls=starttls,
            auth_required=starttls,
            auth_require_tls=self.security != "tls",  # aiosmtpd does not notice implicit TLS
            authenticator=self._authenticate,
        )

    def _authenticate(self, server, session, envelope, mechanism, login):
        return AuthResult(success=tuple(login) == (USER.encode(), PASSWORD.encode()), handled=False)

    async def _pause(self, command):
        while self._hold_at == command:
            self.holding.set()
            await asyncio.sleep(0.01)

    async def handle_MAIL(self, server, session, envelope, address, options):
        envelope.mail_from = address
        return self.replies.get("MAIL", "250 OK")

    async def handle_RCPT(self, server, session, envelope, address, options):
        await self._pause("RCPT")
        if address not in self.replies:
            envelope.rcpt_tos.append(address)
        return self.replies.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        if "DATA" in self.replies:
            return self.replies["DATA"]
        mail = message_from_bytes(envelope.content, policy=policy.default)
        encrypted = server.transport.get_extra_info("ssl_object") is not None
        self.arrived.append(Arrival(list(envelope.rcpt_tos), mail, encrypted))
        await self._pause("DATA")
        if self.hang_up_after_data:
            server.transport.abort()
        return "250 OK"
