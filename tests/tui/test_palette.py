import threading

from pilot import running
from squadmem.meaning.searcher import Searcher

SQUAD = "produto/loja/frontend"


async def test_the_palette_offers_commands_counts_only_what_is_opened_and_links_go_back(demo):
    async with running(demo, SQUAD) as app:
        await app.press("ctrl+p")
        assert "Close session" in app.text
        await app.type("offer an account")
        assert "loja/frontend · 20" in app.text
        assert not (demo.root / ".squadmem/local/usage").exists()
        await app.press("enter")
        assert demo.json("health")["accessed_this_month"] == 1
        await app.click("[[checkout-funnel")
        assert app.app.browser.subject().path.endswith("checkout-funnel-baseline.md")
        await app.press("escape")
        assert app.app.browser.subject().title == "Offer an account after payment"
        await app.burst("/", ["health\n"])
        assert "Most used" in app.text


async def test_it_leads_with_no_strong_match(demo):
    async with running(demo, SQUAD, size=(80, 24)) as app:
        await app.burst("/", ["kubernetes deploy"])
        assert "No strong match. No entry has kubernetes." in app.text
        assert "weak · " in app.text


async def test_hits_by_meaning_join_without_moving_the_row_under_the_cursor(demo, tiny, monkeypatch):
    demo.ok("meaning", "on", "--from", tiny)
    may_answer, sense = threading.Event(), Searcher.sense
    monkeypatch.setattr(Searcher, "sense", lambda *given: may_answer.wait(30) and sense(*given))
    async with running(demo, SQUAD) as app:
        await app.press("/")
        rows = app.app.screen.rows
        app.app.screen.input.value = "zzyzx qwfp digest canary"
        while len(rows.items) < 2 or rows.items[0].key == "Close session":
            await app.pilot.pause()
        await app.pilot.press("down")
        by_words = [offer.key for offer in rows.items]
        may_answer.set()
        await app.sees("by meaning")
        assert [offer.key for offer in rows.items[:2]] == by_words[:2]
        assert rows.cursor == 1


async def test_meaning_is_turned_off_and_on_from_the_palette(demo, tiny):
    demo.ok("meaning", "on", "--from", tiny)
    async with running(demo, SQUAD) as app:
        for is_on in (False, True):
            await app.burst("/", ["search by meaning\n"])
            await app.press("y")
            assert demo.json("meaning", "status")["on"] is is_on


async def test_the_preview_shows_a_hit_from_its_match_which_is_marked(space):
    filler = "\n\n".join(f"Paragraph {n} says little." for n in range(200))
    space.note("facts/long", 1, f"{filler}\n\nThe zebrafish swim.\n\nAfterwards [/b] came more.")
    async with running(space) as app:
        await app.burst("/", ["zebrafish"])
        preview = app.app.screen.preview
        lines = [preview.render_line(y) for y in range(preview.size.height)]
        assert "Afterwards [/b] came more." in "".join(line.text for line in lines)
        assert [one.text for line in lines for one in line if one.style.underline] == ["zebrafish"]
