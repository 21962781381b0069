"""A real Radicale on loopback, and a second client that plays the family's phones."""

import io
import logging
import ssl
import threading
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server
from xml.etree import ElementTree

import httpx
import icalendar
import recurring_ical_events
from radicale import config
from radicale.app import Application

USER, PASSWORD = "dana@example.org", "correct-horse-battery"


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True

    def handle_error(self, request, client_address):
        """Tests hang up on purpose."""


class _Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


class WebServer:
    """Serves a WSGI application. `stop()` and `start()` keep the port. Set `tls` to serve HTTPS."""

    tls = None

    def __init__(self, application):
        self._application, self.port, self._server = application, 0, None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    @property
    def url(self):
        return f"{'https' if self.tls else 'http'}://127.0.0.1:{self.port}"

    def start(self):
        self._server = make_server("127.0.0.1", self.port, self._application, _Server, _Quiet)
        self.port = self._server.server_port
        if self.tls:
            self._server.socket = self.tls.wrap_socket(self._server.socket, server_side=True)
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        if self._server:
            self._server.shutdown()
            self._server.server_close()
            self._server = None


class CalendarServer(WebServer):
    """Has one calendar, "Family". Use it as `with CalendarServer(tmp_path) as server: server.connect(home)`.

    `writes` lists Homebase's PUTs and DELETEs. `meddle(environ, respond)` sees each of Homebase's requests
    first, and answers in Radicale's place by returning a body.
    """

    def __init__(self, folder):
        super().__init__(self._serve)
        users = folder / "radicale-users"
        users.write_text(f"{USER}:{PASSWORD}\n")
        settings = config.load()
        auth = {
            "type": "htpasswd",
            "htpasswd_filename": str(users),
            "htpasswd_encryption": "plain",
            "delay": "0",
        }
        storage = {"filesystem_folder": str(folder / "radicale")}
        settings.update({"auth": auth, "storage": storage}, "the tests")
        logging.getLogger("radicale").setLevel(logging.CRITICAL)
        self.radicale = Application(settings)
        self.writes, self.meddle = [], None
        no_authorities = ssl.SSLContext(
            ssl.PROTOCOL_TLS_CLIENT
        )  # they take longer to load than a test to run
        self._phone = httpx.Client(
            auth=(USER, PASSWORD), headers={"User-Agent": "phone"}, trust_env=False, verify=no_authorities
        )

    def __enter__(self):
        super().__enter__()
        self.make_calendar("Family")
        return self

    def __exit__(self, *_):
        self._phone.close()
        self.stop()

    def connect(self, home, by="Dana"):
        """The password goes to the keyring, unless HOMEBASE_CALDAV_SECRET holds it."""
        return home.session(by).calendar_sync.connect_caldav(self.url, USER, PASSWORD, "Family")

    def make_calendar(self, name, holds="VEVENT"):
        body = (
            '<C:mkcalendar xmlns="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav"><set><prop>'
            f"<displayname>{name}</displayname><C:supported-calendar-component-set>"
            f'<C:comp name="{holds}"/></C:supported-calendar-component-set></prop></set></C:mkcalendar>'
        )
        self._ask("MKCALENDAR", f"{name.lower()}/", body)

    def remove_calendar(self):
        self._ask("DELETE", "family/")

    def put(self, name, text):
        self._ask("PUT", f"family/{name}", text)

    def delete(self, name):
        self._ask("DELETE", f"family/{name}")

    def texts(self):
        """Each event, by its name on the server."""
        listing = self._ask("PROPFIND", "family/", Depth="1").content
        hrefs = [href.text for href in ElementTree.fromstring(listing).iterfind("*/{DAV:}href")]
        names = [href.rpartition("/")[2] for href in hrefs if not href.endswith("/")]
        return {name: self._ask("GET", f"family/{name}").text for name in names}

    def agenda(self, year=2026):
        """(start, title) of each occurrence, as another program would read them."""
        calendars = map(icalendar.Calendar.from_ical, self.texts().values())
        events = (event for each in calendars for event in recurring_ical_events.of(each).at(year))
        return sorted((f"{event.start:%m-%d %H:%M}", str(event["SUMMARY"])) for event in events)

    def _ask(self, method, path, body=None, **headers):
        return self._phone.request(
            method, f"{self.url}/{USER}/{path}", content=body, headers=headers
        ).raise_for_status()

    def _serve(self, environ, respond):
        # Read at once, so that an early answer does not reset the connection.
        environ["wsgi.input"] = io.BytesIO(
            environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0))
        )
        if environ.get("HTTP_USER_AGENT") != "phone":
            if self.meddle and (body := self.meddle(environ, respond)) is not None:
                return body
            if environ["REQUEST_METHOD"] in ("PUT", "DELETE"):
                self.writes.append(environ)
        return self.radicale(environ, respond)
