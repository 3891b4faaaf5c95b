"""An agent's session as its hooks report it, in Claude Code's words."""

import json

from support import run_in


class Session:
    def __init__(self, space, folder, name="s1", client="claude"):
        self.space, self.folder, self.name, self.client = space, folder, name, client

    def hook(self, event, theirs, **given):
        """What reaches the model."""
        given = {"session_id": self.name, "cwd": str(self.folder), "hook_event_name": theirs} | given
        words = ("--root", self.space.root, "hook", event, "--client", self.client)
        result = run_in(self.folder, *words, stdin=json.dumps(given))
        assert (result.code, result.err) == (0, "")
        if not result.out:
            return ""
        said = json.loads(result.out)
        assert said == {"hookSpecificOutput": said["hookSpecificOutput"] | {"hookEventName": theirs}}
        assert set(said["hookSpecificOutput"]) == {"hookEventName", "additionalContext"}
        return said["hookSpecificOutput"]["additionalContext"]

    def start(self, source="startup"):
        return self.hook("session-start", "SessionStart", source=source)

    def prompt(self, text):
        return self.hook("prompt", "UserPromptSubmit", prompt=text)

    def about_to_run(self, command):
        return self.hook("tool", "PreToolUse", tool_name="Bash", tool_input={"command": command})

    def ran(self, command):
        response = {"stdout": "", "stderr": ""}
        return self.hook(
            "tool", "PostToolUse", tool_name="Bash", tool_input={"command": command}, tool_response=response
        )

    def failed(self, command, output):
        given = {"tool_name": "Bash", "tool_input": {"command": command}, "error": f"Exit code 1\n{output}"}
        return self.hook("tool", "PostToolUseFailure", **given)

    def reads(self, path):
        return self.hook(
            "tool", "PreToolUse", tool_name="Read", tool_input={"file_path": str(self.folder / path)}
        )

    def edited(self, path):
        given = {
            "tool_name": "Edit",
            "tool_input": {"file_path": str(self.folder / path)},
            "tool_response": {},
        }
        return self.hook("tool", "PostToolUse", **given)

    def stop(self, message):
        return self.hook("stop", "Stop", last_assistant_message=message)

    def end(self):
        return self.hook("session-end", "SessionEnd")


def outcomes(demo, labelled):
    """Each event of a labelled set, with what a fresh session in its Squad is told."""
    for entry in labelled["entries"]:
        demo.ok(
            "add",
            entry["kind"],
            "--squad",
            entry["squad"],
            "--allow-secrets",
            "--",
            entry["title"],
            entry["text"],
        )
    for number, event in enumerate(labelled["events"]):
        session = Session(demo, demo.root / "times" / event["squad"], f"s{number}")
        if "error" in event:
            yield event, session.failed(event["command"], event["error"])
        else:
            yield (
                event,
                session.reads(event["file"]) if "file" in event else session.about_to_run(event["command"]),
            )
