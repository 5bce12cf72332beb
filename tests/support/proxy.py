"""The shipped nginx configuration, on loopback, with a certificate made for the occasion."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.services import free_port, listening, wait_until

SHIPPED = Path(__file__).parents[2] / "platform/deploy/nginx.conf"


def find_nginx():
    return shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


@contextmanager
def nginx(folder, port, web_ports, prefix):
    """Yields the certificate's path."""
    folder.mkdir()
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
    request += " -addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
    subprocess.run(["openssl", *request.split()], cwd=folder, check=True, capture_output=True)
    site = SHIPPED.read_text()
    for shipped, here in {
        "listen 80": f"listen 127.0.0.1:{free_port()}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "127.0.0.1:8001 ": f"127.0.0.1:{web_ports[0]} ",
        "127.0.0.1:8002 ": f"127.0.0.1:{web_ports[1]} ",
        "/etc/ssl/aril": str(folder),
        "/var/log/nginx": str(folder),
        "location ~ ^/": f"location ~ ^{prefix}/",
        "location / ": f"location {prefix}/ ",
    }.items():
        assert shipped in site, shipped
        site = site.replace(shipped, here)
    scratch = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    user = "user root;" if os.geteuid() == 0 else ""
    (folder / "nginx.conf").write_text(
        f"{user} daemon off; pid pid; events {{}} http {{ {scratch}\n{site} }}"
    )
    with subprocess.Popen([find_nginx(), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as server:
        try:
            wait_until(lambda: listening(port), 20, "nginx")
            yield folder / "fullchain.pem"
        finally:
            server.terminate()
