"""The commands and the files that an entry's text names."""

import itertools
import re
from collections.abc import Iterator

from squadmem.cues import shell
from squadmem.cues.matching import OF_ONE_PROJECT, is_in_every_project
from squadmem.cues.shell import Command

_LONGEST, _OPENING, _MOST = 20_000, 200, 30
_WITH_SUBCOMMANDS = frozenset(
    """adb airflow alembic ansible apt apt-get argocd aws az brew bun cargo celery composer conda
    dbt deno docker docker-compose dotnet expo fastlane firebase flutter flyctl gcloud gh git
    gradle gradlew helm heroku journalctl k6 kubectl kustomize minikube mix mvn nginx npm
    patronictl pip pm2 pnpm podman poetry prisma pulumi rails rake redis-cli supabase systemctl
    terraform tofu uv vagrant vault vercel wrangler yarn""".split()
)
PROGRAMS = _WITH_SUBCOMMANDS | frozenset(
    """chmod chown cp crontab curl ffmpeg find gcc go grep java ln ls make mkdir mv mysql netstat
    openssl pg_dump pg_restore ps psql pytest python rm rsync scp sed ssh sudo tar wget xargs""".split()
)
_WITH_GROUPS = ("airflow", "aws", "az", "gcloud", "gh")  # Of subcommands.
_EVERYDAY = _WITH_SUBCOMMANDS | OF_ONE_PROJECT | {*"cp curl mkdir mv mysql psql rm ssh".split()}
_SQL = r"(?:ALTER|CLUSTER|CREATE|DELETE|DROP|GRANT|REFRESH|REINDEX|TRUNCATE|VACUUM)\b[A-Z ]*\b"
# Alone, these are a tool's name rather than something to run.
_ONLY_A_NAME = ("docker compose", "npm run", "pnpm run", "yarn run", "python manage.py")
_PLACEHOLDER = (
    r"[<>{}$*…\[]|\.\.\.|^(?:[A-Z]+_[A-Z_]+|[A-Z]|BRANCH|DIR|FILE|HOST|ID|NAME|PATH|TAG|URL|VERSION)$"
)
_ENDINGS = "|".join(
    """[mc]js astro bat c cc cfg conf cpp cs css csv dart env erb exs? go gradle graphql h hcl
    html ini ipynb j2 java json jsx? kts? lock lua md mts php plist prisma pro properties proto
    ps1 py rb rs scss sh sql svelte swift tf tfvars toml tpl tsx? txt vue xml ya?ml""".split()
)
_FILE_END = re.compile(rf"\.(?:{_ENDINGS})(?![\w/-]|\.\w)")
_NO_ENDING = (
    "Dockerfile",
    "Makefile",
    "Gemfile",
    "Jenkinsfile",
    ".gitignore",
    ".dockerignore",
    ".npmrc",
    ".nvmrc",
)
_FRAMEWORKS = ("next.js", "node.js", "vue.js", "nuxt.js", "react.js", "three.js", "chart.js", "process.env")


def files_in(title: str, body: str) -> list[str]:
    """A name that every project has counts only with its folder, or in the title."""
    text = f"{title}\n{body[:_LONGEST]}"
    ends = [match.end() for match in itertools.islice(_FILE_END.finditer(text), 4 * _MOST)]
    ends += [text.find(name) + len(name) for name in _NO_ENDING if name in text]
    found = []
    for end in ends:
        written = re.split(r"[^\w./\\@\[\]:-]", text[max(0, end - 200) : end])[-1].replace("\\", "/")
        path = re.sub(r"^(?:.*:|\[(?!\w+\]))|^(?:[.@]*/)+", "", written).lstrip("/")
        is_vague = (is_in_every_project(path) and end > len(title)) or re.fullmatch(r"\.(?!env)\w{1,4}", path)
        if "://" not in written and path.lower() not in _FRAMEWORKS and not is_vague:
            found.append(path)
    return list(dict.fromkeys(found))[:_MOST]


def _as_code(text: str) -> Iterator[str]:
    for language, block in re.findall(r"(?ms)^\s*```(\w*)\n(.*?)^\s*```", text):
        if language in ("", "bash", "console", "sh", "shell", "zsh"):
            yield from block.replace("\\\n", " ").split("\n")
    yield from re.findall(r"(?<!`)`([^`\n]{2,200})`", text)


def _as_prose(title: str, body: str) -> Iterator[str]:
    """Without backticks a command ends at its last flag. With none, it is a tool and its subcommand."""
    for text in (title, body):
        words = re.sub(r"(?s)```.*?```|`[^`\n]*`", ";", text).split()
        for at, word in enumerate(words):
            if (program := word.lower().lstrip("(\"'“*")) in PROGRAMS:
                rest = " ".join(words[at + 1 : at + 7])
                if flagged := re.match(
                    r"(?:[a-z][\w:-]* ){0,2}--?[A-Za-z][\w=-]*(?: --?[A-Za-z][\w=-]*)*", rest
                ):
                    yield f"{program} {flagged[0]}"
                elif program in _WITH_SUBCOMMANDS:
                    first, second, *_ = *re.findall(r"[a-z][\w:-]*|\S", rest), "", ""
                    is_a_group = program in _WITH_GROUPS or f"{program} {first}" in _ONLY_A_NAME
                    yield f"{program} {first} {second}" if is_a_group else f"{program} {first}"
                elif "_" in program:  # No word of prose.
                    yield program


def _essence(command: Command, title: str, opening: str) -> Command | None:
    """What any run of it has. None if it would match too much."""
    words = [word for word in command.words if not re.search(_PLACEHOLDER, word) and len(word.split()) == 1]
    leading = list(itertools.takewhile(lambda word: not word.startswith("-"), words))
    flags = [word for word in words if word.startswith("-")]
    if flags and leading and " ".join((command.program, *leading)) not in _ONLY_A_NAME:
        words = [*leading[:3], *flags]  # What follows a subcommand's flags is only this once's.
    named = Command(command.program, tuple(words))
    if not re.fullmatch(r"[a-z][\w.+-]*", named.program) or str(named) in _ONLY_A_NAME:
        return None
    if named.only_looks:
        return named if flags and named.program in title else None
    if words or named.program.endswith((".sh", ".py", ".rb", ".mjs")):
        return named
    is_the_subject = named.program in (title if named.program in _EVERYDAY else title + opening)
    return named if is_the_subject and named.program not in _WITH_SUBCOMMANDS else None


def _spelt(line: str) -> str:
    """A statement of SQL is named by its keywords."""
    return keywords[0].lower() if (keywords := re.match(_SQL, line)) else re.sub(r"<[\w -]+>", "X", line)


def commands_in(title: str, body: str) -> list[Command]:
    body = body[:_LONGEST]
    lines = dict.fromkeys((*_as_code(title), *_as_code(body), *_as_prose(title, body)))
    commands = (one for line in list(lines)[: 4 * _MOST] for one in shell.commands(_spelt(line)))
    found = (_essence(one, title.lower(), body[:_OPENING].lower()) for one in commands)
    return list(dict.fromkeys(filter(None, found)))[:_MOST]
