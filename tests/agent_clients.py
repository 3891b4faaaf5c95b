"""The real Claude Code, Codex, Gemini CLI and opencode, in their own home, talking to a scripted model."""

import json
import os
import re
import shlex
import signal
import subprocess
import time
import uuid
from pathlib import Path

import pytest

from scripted_model import Model, Step, strings

each_client = pytest.mark.parametrize("client", ["claude", "codex", "gemini"])
WEB, WORKERS = "produto/loja/frontend", "produto/loja/workers"
KEY = "dummy-key-for-the-scripted-model"
MODULES = Path(os.environ.get("CLIENTS", ""), "node_modules")
_CODEX = """\
model = "gpt-6-sol"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[model_providers.scripted]
name = "scripted"
env_key = "OPENAI_API_KEY"
wire_api = "responses"
base_url = "http://127.0.0.1:1"
"""


def why_not():
    if "CLIENTS" not in os.environ or not MODULES.is_dir():
        return "The real clients are not installed. See tests/real_clients/run.sh."
    if _has_a_network():
        return "They run only through tests/real_clients/run.sh, with no network."
    return ""


def _has_a_network():
    return subprocess.check_output(["ip", "-o", "link", "show", "up"]).count(b"\n") > 1


def settle_in(home, folders):
    """As a user's home is once each client has been signed in to, and these folders opened."""
    trusted = {"hasTrustDialogAccepted": True}
    files = {
        ".claude.json": {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [KEY[-20:]], "rejected": []},
            "projects": {str(folder): trusted for folder in folders},
        },
        ".gemini/settings.json": {"security": {"auth": {"selectedType": "gemini-api-key"}}},
        ".gemini/trustedFolders.json": {str(folder): "TRUST_FOLDER" for folder in folders},
        ".codex/config.toml": _CODEX
        + "".join(f'\n[projects."{one}"]\ntrust_level = "trusted"\n' for one in folders),
    }
    for name, content in files.items():
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_text(
            content if isinstance(content, str) else json.dumps(content, indent=2) + "\n"
        )


class Seen:
    """What reached the model in one request."""

    def __init__(self, body):
        self.text = "\n".join(strings([body.get(key) for key in ("system", "messages", "input", "contents")]))
        self.briefs = re.findall(r"# Brief: (\S+)", self.text)


class Agent:
    """One session. squadmem is not on its PATH."""

    def __init__(self, client, home, folder):
        self.client, self.home, self.folder, self.model = client, home, folder, Model()
        self._socket = f"squadmem-{uuid.uuid4().hex[:8]}"

    def call(self, tool, **arguments):
        if self.client == "codex":
            return Step(tool, arguments, "mcp__squadmem")
        start = {"claude": "mcp__squadmem__", "gemini": "mcp_squadmem_", "opencode": "squadmem_"}[self.client]
        return Step(start + tool, arguments)

    def shell(self, command):
        tool, key = {"claude": ("Bash", "command"), "codex": ("exec_command", "cmd")}.get(
            self.client, ("run_shell_command", "command")
        )
        return Step(tool, {key: command})

    def read(self, path):
        if self.client == "codex":
            return self.shell(f"cat {path}")
        return Step(
            "Read" if self.client == "claude" else "read_file", {"file_path": str(self.folder / path)}
        )

    def write(self, path):
        if self.client == "codex":
            return self.shell(
                f"apply_patch <<'E'\n*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch\nE"
            )
        tool = "Write" if self.client == "claude" else "write_file"
        return Step(tool, {"file_path": str(self.folder / path), "content": "x"})

    @property
    def unattended(self):
        """The options with which it runs commands and writes files unasked."""
        options = {"claude": ["--allowedTools", "Bash,Write"], "codex": ["-s", "danger-full-access"]}
        return options.get(self.client, ["--yolo"])

    def _command(self, *words):
        node, url = os.environ["NODE"], self.model.url
        program, env = {
            "claude": (
                [MODULES / "@anthropic-ai/claude-code-linux-x64/claude"],
                {"ANTHROPIC_BASE_URL": url, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": 1},
            ),
            "codex": (
                [
                    node,
                    MODULES / "@openai/codex/bin/codex.js",
                    "-c",
                    f'model_providers.scripted.base_url="{url}/v1"',
                ],
                {"OPENAI_API_KEY": KEY},
            ),
            "gemini": (
                [node, MODULES / ".bin/gemini", "-m", "gemini-2.5-pro"],
                {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": url},
            ),
            "opencode": (
                [MODULES / "opencode-linux-x64/bin/opencode"],
                {"ANTHROPIC_BASE_URL": f"{url}/v1", "OPENCODE_DISABLE_MODELS_FETCH": 1},
            ),
        }[self.client]
        env |= {"ANTHROPIC_API_KEY": KEY, "HOME": self.home, "TERM": "xterm-256color", "LANG": "C.UTF-8"}
        env["PATH"] = f"{os.path.dirname(node)}:/usr/bin:/bin"
        return ["/usr/bin/env", "-i", *(f"{k}={v}" for k, v in env.items()), *map(str, (*program, *words))]

    def headless(self, *steps, prompt="hello", options=()):
        """One turn. Gives its last request."""
        self.model.steps = [*steps, Step()]
        words = {"codex": ["exec"], "opencode": ["run", "-m", "anthropic/claude-sonnet-4-5"]}.get(
            self.client, ["-p"]
        )
        command = self._command(*words, prompt, *options)
        done = subprocess.run(
            command, cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=120
        )
        assert not self.model.steps, done
        return Seen(self.model.requests[-1])

    # On a terminal.

    def _tmux(self, *words):
        return subprocess.run(
            ["tmux", "-u", "-L", self._socket, *words], capture_output=True, text=True
        ).stdout

    @property
    def screen(self):
        return self._tmux("capture-pane", "-p")

    def wait_for(self, pattern):
        deadline = time.monotonic() + 60
        while not re.search(pattern, screen := self.screen):
            assert time.monotonic() < deadline, screen
            time.sleep(0.1)

    def start(self, ready=None, options=()):
        self._tmux(
            "new", "-d", "-x", "150", "-y", "50", "-c", str(self.folder), shlex.join(self._command(*options))
        )
        self.wait_for(
            ready or {"claude": "❯", "codex": "(?i)gpt-6-sol ", "gemini": "Type your message"}[self.client]
        )
        return self

    def press(self, *keys):
        for key in keys:
            time.sleep(0.5)  # Keys that follow each other at once are taken for a paste.
            self._tmux("send-keys", key)

    def enter(self, text):
        self._tmux("send-keys", "-l", text)
        self.wait_for(re.escape(text))
        self.press("Enter")

    def turn(self, *steps, tokens=30_000):
        """Gives its last request."""
        last_words = f"finished{uuid.uuid4().hex[:6]}"
        self.model.steps = [*steps, Step(text=last_words, tokens=tokens)]
        self.enter(f"go on {uuid.uuid4().hex[:6]}")
        self.wait_for(last_words)
        time.sleep(0.5)
        return Seen(self.model.requests[-1])

    def compact(self):
        self.enter("/compress" if self.client == "gemini" else "/compact")
        self.wait_for(r"(?i)compacted|history compressed")

    def clear(self):
        self.enter("/clear")
        time.sleep(3)

    def kill(self):
        os.killpg(int(self._tmux("display", "-p", "#{pane_pid}")), signal.SIGKILL)

    def stop(self):
        self._tmux("kill-server")
        self.model.shutdown()


def trust_codexs_hooks(agent):
    """The one question that `agents install` says Codex will ask."""
    agent.start(ready="(?i)hooks")
    agent.press("Down", "Enter")
    deadline = time.monotonic() + 30
    while "session_start" not in (agent.home / ".codex/config.toml").read_text():
        assert time.monotonic() < deadline, agent.screen
        time.sleep(0.1)
    agent.stop()
