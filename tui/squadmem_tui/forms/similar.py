"""The earlier entries that resemble one being typed."""

from functools import partial

from rich.text import Text

from squadmem.model import Hit
from squadmem.store import meaning
from squadmem.store.live import LiveStore
from squadmem_tui.shell.jobs import Jobs
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.spans import marked, spans
from squadmem_tui.widgets.titles import set_title


class Similar(Rows[Hit], can_focus=False):
    def __init__(self, store: LiveStore, jobs: Jobs) -> None:
        super().__init__(self._draw, lambda hit: hit.memory.id, id="similar", tall=2, one_click=True)
        self._store, self._jobs = store, jobs
        self._sought = "", ""
        self._chosen: str | None = None

    def choose(self, memory_id: str | None) -> None:
        """Mark the one that is to be superseded."""
        self._chosen = memory_id
        self.select(memory_id)
        self.refresh()

    def find(self, kind: str, text: str) -> None:
        """By words at once, and then by meaning too."""

        def find(by_meaning: bool) -> list[Hit]:
            is_ready = len(text) > 2 and self._store.indexed
            return self._store.browse.similar(text, kind, by_meaning) if is_ready else []

        def show(hits: list[Hit]) -> None:
            if self._sought == (kind, text):
                self.show(hits, keep=False)
                self.select(self._chosen)
                self.set_class(bool(hits), "-found")
                hint = "ctrl+r supersedes one" if kind == "decision" else ""
                set_title(self, f"Similar earlier {kind}s", hint)

        def show_by_words(hits: list[Hit]) -> None:
            show(hits)
            if meaning.is_on():
                self._jobs.run("meaning", partial(find, by_meaning=True), show)

        self._sought = kind, text
        self._jobs.run("similar", partial(find, by_meaning=False), show_by_words)

    def _draw(self, hit: Hit) -> list[Text]:
        why = hit.out_of_force
        mark = why and f"({why}) "
        if hit.memory.id == self._chosen:
            mark = "supersedes: "
        where = f"{(hit.memory.squad or '').rpartition('/')[2]} · {hit.memory.date or 'undated'} · "
        if hit.by_meaning:
            where = "by meaning · " + where
        return [
            spans((mark, "warning"), marked(hit.memory.title, hit.title_marks)),
            spans((where + hit.snippet, "muted")),
        ]
