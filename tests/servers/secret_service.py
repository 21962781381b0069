"""The real GNOME Keyring, on a message bus and in a folder of its own."""

import os
import shutil
import subprocess
import time
from contextlib import closing, suppress

import pytest

_BUS = """<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"""


class SecretService:
    """`start(unlocked=False)` is a boot at which nobody has logged in."""

    def __init__(self, folder):
        if not (shutil.which("dbus-daemon") and shutil.which("gnome-keyring-daemon")):
            pytest.skip("GNOME Keyring is not installed")
        self._folder, self._daemon = folder, None

    def __enter__(self):
        (config := self._folder / "bus.conf").write_text(_BUS)
        command = ["dbus-daemon", f"--config-file={config}", "--print-address"]
        self._bus = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.address = self._bus.stdout.readline().strip()
        return self

    def __exit__(self, *_):
        self.stop()
        self._bus.kill()
        self._bus.communicate()

    def start(self, *, unlocked):
        self.stop()
        private = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"), str(self._folder))
        self._daemon = subprocess.Popen(
            ["gnome-keyring-daemon", "--foreground", "--components=secrets", *["--unlock"] * unlocked],
            env={"PATH": os.environ["PATH"], "DBUS_SESSION_BUS_ADDRESS": self.address, **private},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        with self._daemon.stdin as typed:
            typed.write(b"login password" * unlocked)
        self._wait_for(unlocked)

    def _wait_for(self, unlocked):
        import secretstorage
        from jeepney.io.blocking import open_dbus_connection

        for _ in range(1500):
            with (
                closing(open_dbus_connection(self.address)) as bus,
                suppress(secretstorage.SecretStorageException),
            ):
                if secretstorage.Collection(bus).is_locked() != unlocked:
                    return
            time.sleep(0.02)
        raise RuntimeError("GNOME Keyring did not start.")

    def stop(self):
        if self._daemon:
            self._daemon.kill()
            self._daemon.wait()
