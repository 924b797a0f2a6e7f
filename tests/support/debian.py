"""A minimal Debian in a folder, made with debootstrap and entered with systemd-nspawn.

Everything is mounted in a mount namespace that ends with its command, so the folder is safe to delete.
"""

import ast
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.servers import program, until
from tests.support.site import ROOT

RELEASE = "bookworm"
REPOSITORY = "/srv/sgtmajor.git"
_OWN_MOUNTS = ["unshare", "--mount", "--propagation", "private"]
_CERTIFICATES = "/usr/local/share/ca-certificates"


def bootstrap(root):
    """Install Debian's essential packages and its certificates, from the mirror that this machine uses."""
    if os.geteuid() or subprocess.run([*_OWN_MOUNTS, "true"]).returncode:
        pytest.skip("Making a Debian needs root, with the right to make a mount namespace.")
    debootstrap, _ = program("debootstrap"), program("systemd-nspawn")
    listing = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
    mirrors = subprocess.check_output(listing, text=True).split()
    if not mirrors:
        pytest.skip("This machine's apt knows no Debian mirror. Run `apt-get update` on Debian.")
    options = ["--variant=minbase", "--include=ca-certificates"]
    subprocess.run([*_OWN_MOUNTS, debootstrap, *options, RELEASE, root, mirrors[0]], check=True)

    # It downloads as this machine does, through any proxy and trusting the same certificates.
    apt = subprocess.check_output(["apt-config", "dump", "Acquire"], text=True).splitlines()
    kept = [line for line in apt if "::Proxy " in line or "::Check-" in line]
    (root / "etc/apt/apt.conf.d/90host").write_text("\n".join(kept))
    (root / "etc/pip.conf").write_text(f"[global]\ncert = /etc/ssl/certs/ca-certificates.crt\n{_pip_index()}")
    (root / "etc/hosts").write_text("127.0.0.1 localhost\n")
    shutil.copytree(_CERTIFICATES, f"{root}{_CERTIFICATES}", dirs_exist_ok=True)
    Debian(root).run("update-ca-certificates && apt-get update")
    subprocess.run(["git", "clone", "--bare", "--no-local", ROOT, f"{root}{REPOSITORY}"], check=True)


def _pip_index():
    listed = subprocess.check_output([sys.executable, "-m", "pip", "config", "list"], text=True)
    settings = [line.partition(".")[2].split("=", 1) for line in listed.splitlines()]
    wanted = {name: value for name, value in settings if name in ("index-url", "proxy", "trusted-host")}
    return "".join(f"{name} = {ast.literal_eval(value)}\n" for name, value in wanted.items())


class Debian:
    def __init__(self, root):
        self.root = root

    def path(self, inside):
        return self.root / inside.lstrip("/")

    def committed(self, name):
        """Return a file of the commit that is being tested."""
        return subprocess.check_output(
            ["git", "-C", self.path(REPOSITORY), "show", f"HEAD:{name}"], text=True
        )

    def run(self, script, **context):
        """Run a shell script, which stops at its first error, and return its output."""
        return _output_of(self.command("sh", "-ec", script, **context))

    def command(self, *words, user="root", folder="/", environment=None):
        settings = {"DEBIAN_FRONTEND": "noninteractive"} | (environment or {})
        options = [f"--setenv={name}={value}" for name, value in settings.items()]
        return self._nspawn("--as-pid2", f"--user={user}", f"--chdir={folder}", *options, "--", *words)

    @contextmanager
    def booted(self):
        """Start systemd on the calling thread's network, and yield a function that runs a script there."""
        with subprocess.Popen(self._nspawn("--boot"), stdin=subprocess.DEVNULL) as nspawn:

            def init():
                assert nspawn.poll() is None, "It did not boot."
                children = Path(f"/proc/{nspawn.pid}/task/{nspawn.pid}/children").read_text().split()
                return next(
                    (pid for pid in children if Path(f"/proc/{pid}/root/run/systemd/private").exists()), None
                )

            def run(script):
                inside = ["nsenter", f"--target={pid}", "--all", "--root", "--wd", "env", "-i", "HOME=/root"]
                path = "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin"
                return _output_of([*inside, path, "sh", "-ec", script])

            try:
                pid = until(init, what="systemd")
                run("systemctl is-system-running --wait || systemctl --failed")
                try:
                    yield run
                finally:
                    run("journalctl --no-pager --unit 'sgtmajor*'")
            finally:
                nspawn.send_signal(signal.SIGTERM)  # It shuts the system down in good order.

    def _nspawn(self, *arguments):
        options = ["--quiet", "--register=no", "--keep-unit", "--console=pipe", "--link-journal=no"]
        script = 'mount --mkdir --types tmpfs tmpfs /run/systemd/nspawn && exec systemd-nspawn "$@"'
        return [*_OWN_MOUNTS, "sh", "-c", script, "-", f"--directory={self.root}", *options, *arguments]


def _output_of(command):
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    print(f"$ {command[-1]}\n{done.stdout}", flush=True)
    assert done.returncode == 0, f"{command[-1]}\n{done.stdout[-3000:]}"
    return done.stdout
