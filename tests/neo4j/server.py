"""A real Neo4j Community server for the tests, from Maven Central. Needs Java 17 or 21 and Maven.

python tests/neo4j/server.py serve [--port 7687] [--data FOLDER]
python tests/neo4j/server.py run -- COMMAND...
"""

import argparse
import hashlib
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from filelock import FileLock
from neo4j import GraphDatabase
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from graphmem.settings import settings

POM = Path(__file__).with_name("pom.xml")
COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
START_SECONDS = 300
CONFIGURATION = """\
server.default_listen_address=127.0.0.1
server.default_advertised_address=127.0.0.1
server.bolt.enabled=true
server.bolt.listen_address=127.0.0.1:{port}
server.bolt.advertised_address=127.0.0.1:{port}
server.http.enabled=false
server.https.enabled=false
dbms.security.auth_enabled=true
dbms.usage_report.enabled=false
server.bolt.telemetry.enabled=false
server.memory.pagecache.size=256m
db.tx_log.preallocate=false
db.tx_log.rotation.retention_policy=keep_none
"""
JAVA_OPTIONS = [
    "-Xmx1g",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",  # a short-lived server never earns back the optimising compiler
    "-Dfile.encoding=UTF-8",
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
]


class ServerError(Exception):
    pass


class Server:
    """Listens on loopback. It can be stopped and started again on the same port and data."""

    def __init__(self, home: Path, *, port: int | None = None, password: str | None = None):
        self.home = home.resolve()
        self.port = port or free_port()
        self.uri = f"bolt://127.0.0.1:{self.port}"
        self.password = password or secrets.token_hex(12)
        self.auth = ("neo4j", self.password)
        self.process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> "Server":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        free_port(self.port)  # or the password would be sent to whatever listens there
        (self.home / "conf").mkdir(parents=True, exist_ok=True)
        (self.home / "conf" / "neo4j.conf").write_text(CONFIGURATION.format(port=self.port))
        command = [program("java"), *JAVA_OPTIONS, "-cp", str(jars() / "*")]
        command += ["org.neo4j.server.CommunityEntryPoint", f"--home-dir={self.home}"]
        command += [f"--config-dir={self.home / 'conf'}", "--console-mode"]
        with (self.home / "console.log").open("wb") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=subprocess.STDOUT)
        try:
            self._wait_until_ready(self.process)
        except BaseException:
            self.kill()
            raise

    def stop(self) -> None:
        if self.process:
            self.process.terminate()
            try:
                self.process.wait(60)
            finally:
                self.kill()

    def kill(self) -> None:
        """Stop it as a crash would."""
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None

    def _wait_until_ready(self, process: "subprocess.Popen[bytes]") -> None:
        deadline = time.monotonic() + START_SECONDS
        while process.poll() is None and time.monotonic() < deadline:
            try:
                self._run(self.auth, "neo4j", "RETURN 1")
                return
            except AuthError:
                self._replace_initial_password()
            except (DriverError, Neo4jError):
                time.sleep(0.5)
        log = (self.home / "console.log").read_text(errors="replace")
        raise ServerError(f"Neo4j did not start. Its output ends:\n{log[-3000:]}")

    def _replace_initial_password(self) -> None:
        change = "ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO $password"
        try:
            self._run(("neo4j", "neo4j"), "system", change, password=self.password)
        except AuthError:
            raise ServerError(f"{self.home} has another password: set NEO4J_PASSWORD") from None
        except Neo4jError as error:
            raise ServerError(f"cannot set the password: {error.message}") from None

    def _run(self, auth: tuple[str, str], database: str, cypher: str, **params: str) -> None:
        with (
            GraphDatabase.driver(self.uri, auth=auth) as driver,
            driver.session(database=database) as session,
        ):
            session.run(cypher, params).consume()


def free_port(wanted: int = 0) -> int:
    try:
        with socket.create_server(("127.0.0.1", wanted)) as probe:
            return int(probe.getsockname()[1])
    except OSError:
        raise ServerError(f"port {wanted} is in use; choose another with --port") from None


def program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise ServerError(f"{name} is not on the PATH; the server needs Java 17 or 21 and Maven")


def jars() -> Path:
    """The folder of the server's jars, fetched once for each version of pom.xml."""
    cache = settings().cache_dir
    folder = cache / f"neo4j-{hashlib.sha256(POM.read_bytes()).hexdigest()[:12]}"
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            print(f"Fetching Neo4j into {folder}", file=sys.stderr)
            with tempfile.TemporaryDirectory(dir=cache) as scratch:
                target = Path(scratch) / "jars"
                command = [program("mvn"), "-q", "-B", "-f", str(POM), COPY_JARS]
                command += ["-DincludeScope=runtime", f"-DoutputDirectory={target}"]
                if subprocess.run(command, stdout=sys.stderr).returncode:
                    raise ServerError("Maven could not fetch Neo4j")
                target.rename(folder)
    return folder


def serve(home: Path, port: int) -> int:
    chosen = os.environ.get("NEO4J_PASSWORD")
    with Server(home, port=port, password=chosen) as server:
        # The password goes in a file that only its owner can read, never to the terminal.
        variables = server.home / "neo4j.env"
        variables.touch(mode=0o600)
        lines = [f"export NEO4J_URI={server.uri}", "export NEO4J_USERNAME=neo4j"]
        lines += [] if chosen else [f"export NEO4J_PASSWORD={server.password}"]
        variables.write_text("\n".join(lines) + "\n")
        print(f"Neo4j is at {server.uri}; Ctrl-C stops it. In another shell:  . {variables}")
        sys.stdout.flush()
        assert server.process
        return server.process.wait()


def run(home: Path, command: list[str]) -> int:
    with Server(home) as server:
        variables = {
            "GRAPHMEM_TEST_NEO4J_URI": server.uri,
            "GRAPHMEM_TEST_NEO4J_PASSWORD": server.password,
        }
        return subprocess.run(command, env=os.environ | variables).returncode


def main() -> int:
    parser = argparse.ArgumentParser(description="A Neo4j Community server on loopback.")
    actions = parser.add_subparsers(dest="action", required=True)
    serving = actions.add_parser("serve", help="run a server until it is interrupted")
    serving.add_argument("--port", type=int, default=7687)
    serving.add_argument("--data", type=Path, help="keep the data here (needs NEO4J_PASSWORD)")
    running = actions.add_parser("run", help="run a command beside an empty server")
    running.add_argument("command", nargs="+")
    arguments = parser.parse_args()
    if getattr(arguments, "data", None) and not os.environ.get("NEO4J_PASSWORD"):
        parser.error("--data needs NEO4J_PASSWORD, so that the data can be opened again")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the server is stopped too
    try:
        with tempfile.TemporaryDirectory(prefix="graphmem-neo4j-") as scratch:
            if arguments.action == "serve":
                return serve(arguments.data or Path(scratch), arguments.port)
            return run(Path(scratch), arguments.command)
    except (ServerError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
