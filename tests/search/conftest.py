import pytest

LEDGER = "times/shop/web/memory/decisions.md"


ENTRIES = {
    "migração": "A migração do banco exige uma decisão sobre papéis.",
    "ticket": "Fixed in ACM-487.",
    "other tickets": "ACM-48 and ACM-4870 and ACM 12 took 487 hours. ACM again, 487 again.",
    "call": "We use auth.resetPasswordForEmail() now.",
    "prose": "The auth team may reset things, and email for a password. Auth email reset.",
    "route": "Served at /api/v2/precos.",
    "loose": "precos api v2 api precos",
    "setting": "Raise max_rows on user@host.",
    "words": "rows max host user max rows",
    "cpp": "Written in C++.",
    "c": "Written in C, with C headers.",
    "japanese": "東京のサーバーを再起動した",
    "form": "The form builder runs on GitHub Actions.",
    "farm": "farm farm farm",
}


@pytest.fixture
def filled(space):
    space.write(LEDGER, "".join(f"## 2026-05-01 — {title}\n\n{body}\n\n" for title, body in ENTRIES.items()))
    return space
