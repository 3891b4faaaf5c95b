"""Calling the hooks and the MCP server as an agent's client does."""

import contextlib
import json
import os
import subprocess
import sys

from mcp import Client, StdioServerParameters

from support import SQUADMEM, assert_no_fault


def hook(event, cwd, session="s1", feed=None, **more):
    given = {"session_id": session, "transcript_path": "/x", "cwd": str(cwd), "source": "startup", **more}
    command = [*SQUADMEM, "hook", *event.split()]
    done = subprocess.run(command, input=feed or json.dumps(given), capture_output=True, encoding="utf-8")
    assert_no_fault(done.stderr)
    return done


class Agent:
    def __init__(self, client):
        self.client = client

    async def _call(self, tool, arguments, refused, meta=None):
        result = await self.client.call_tool(tool, arguments, meta=meta)
        assert result.is_error == refused, result.content[0].text
        return result.content[0].text

    async def call(self, tool, meta=None, **arguments):
        return await self._call(tool, arguments, False, meta)

    async def refused(self, tool, **arguments):
        return await self._call(tool, arguments, True)


@contextlib.asynccontextmanager
async def agent_in(space, env=(), folder=None, **options):
    """In a folder, the server finds its workspace as one that was wired for the user does."""
    server = StdioServerParameters(
        command=sys.executable,
        args=["-m", "squadmem", "mcp", *(["--user"] if folder else ["--root", str(space.root)])],
        cwd=folder,
        env={"SQUADMEM_CACHE": os.environ["SQUADMEM_CACHE"], **dict(env)},
    )
    async with Client(server, **options) as client:
        yield Agent(client)
