"""The product as real processes, reached over HTTP."""

import json
import os
import signal
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

from tests.support.caller import Caller
from tests.support.servers import free_port, until

ROOT = Path(__file__).resolve().parents[2]
COMMAND = [sys.executable, str(ROOT / "manage.py")]
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def fetch(url, method="GET", data=None, headers=None):
    """The status, headers and bytes of a reply, whatever its status."""
    try:
        reply = DIRECT.open(urllib.request.Request(url, data, headers or {}, method=method), timeout=60)
    except urllib.error.HTTPError as error:
        reply = error
    with reply:
        return reply.status, reply.headers, reply.read()


class HttpClient(Caller):
    def __init__(self, url, token=None):
        self.url, self.token = url, token

    def send(self, method, path, body):
        headers = {"Content-Type": "application/json"}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        data = None if body is None else json.dumps(body).encode()
        status, _, content = fetch(f"{self.url}/api/v1/{path}", method, data, headers)
        return status, json.loads(content) if content else None


class Site:
    """Processes that share a data folder and an environment. Their output goes to `log`.

    Luck is off unless asked for, since measuring it costs more than playing the match. So are uploads,
    or each server would start building the runner; ask for the fixture `python_runner` when you turn them on.
    """

    def __init__(self, folder, command=COMMAND, **environment):
        self.folder, self.command, self.port = Path(folder), command, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.folder / "log.txt"
        ours = ("SGTMAJOR_", "DJANGO_", "DATABASE_URL", "REDIS_URL")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        defaults = {"SGTMAJOR_DATA_DIR": str(self.folder / "data"), "SGTMAJOR_LUCK": "false"}
        defaults["SGTMAJOR_REVIEWS"] = defaults["SGTMAJOR_LADDER"] = "false"
        defaults["SGTMAJOR_UPLOADS"] = "false"
        self.environment = inherited | defaults | environment
        self._processes = []

    def __enter__(self):
        return self

    def __exit__(self, kind, *exception):
        for process in self._processes:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        if self.log.exists():
            print(self.log.read_text()[-20_000:])

    def spawn(self, *command, **environment):
        """Start any program, in a process group of its own."""
        with self.log.open("a") as log:
            process = subprocess.Popen(
                command,
                cwd=self.folder,
                env=self.environment | environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._processes.append(process)
        return process

    def start(self, *arguments):
        return self.spawn(*self.command, *arguments)

    def run(self, *arguments, check=True):
        """Run a command to its end."""
        done = subprocess.run(
            [*self.command, *arguments], cwd=self.folder, env=self.environment, capture_output=True, text=True
        )
        assert done.returncode == 0 or not check, done.stdout + done.stderr
        return done

    def serve(self, *arguments, command="serve"):
        process = self.start(command, "--port", str(self.port), *arguments)
        self.wait_until_ready(process)
        return process

    def wait_until_ready(self, process):
        def ready():
            assert process.poll() is None, self.log.read_text()
            with suppress(OSError):
                return fetch(f"{self.url}/healthz")[0] == 200

        until(ready, 120, "the server")

    def health(self):
        """The status of /healthz, and what it says of the database and the broker."""
        status, _, content = fetch(f"{self.url}/healthz")
        return status, json.loads(content)["database"], json.loads(content)["broker"]

    def client(self, token=None):
        return HttpClient(self.url, token)

    def sign_up(self, handle, password="a long sample password"):
        return self.client(self.client().post("accounts/", {"handle": handle, "password": password})["token"])

    def session_cookie(self, handle, password="a long sample password"):
        return self.submit_form(f"{self.url}/sign-in/", {"handle": handle, "password": password})

    def submit_form(self, url, fields):
        """Post a form as a new browser would, and return the Cookie header that it would send afterwards."""
        cookies, token = urllib.request.HTTPCookieProcessor(), "a" * 32
        form = urlencode(fields).encode()
        headers = {"Cookie": f"csrftoken={token}", "X-CSRFToken": token}
        browser = urllib.request.OpenerDirector()  # With no other handlers, it follows no redirect.
        browser.add_handler(urllib.request.HTTPHandler())
        browser.add_handler(cookies)
        with browser.open(urllib.request.Request(url, form, headers), timeout=60) as reply:
            assert reply.status == 302, reply.read()
        return "; ".join(f"{cookie.name}={cookie.value}" for cookie in cookies.cookiejar)

    def add_admin(self, handle="director"):
        return self.client(self.run("adduser", handle, "--admin").stdout.split()[-1])
