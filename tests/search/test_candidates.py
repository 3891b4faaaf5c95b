import shutil

from support import Space


def test_the_same_files_give_the_same_ranking_and_the_best_is_never_cut(space, tmp_path):
    entry = (
        "## 2026-06-{:02} — Session {}\n\nDid a deploy and read logs for long; no rollback was needed.\n\n"
    )
    space.ok("new", "zoo/ops")
    space.write("times/zoo/ops/memory/journal.md", "".join(entry.format(n % 2 + 1, n) for n in range(2100)))
    space.ok("lookup", "deploy", "session", "7")
    space.write(
        "times/shop/web/gotchas.md",
        "## Fridays\n\nA deploy rollback loses carts. Test the deploy rollback.\n",
    )
    space.write("times/shop/web/memory/journal.md", "".join(entry.format(2, n) for n in range(60)))
    clone = Space(shutil.copytree(space.root, tmp_path / "clone", ignore=shutil.ignore_patterns("local")))
    assert clone.found("deploy", "rollback")[0] == "Fridays"
    for query in ("deploy rollback", "logs", "kind:journal", "was a rollback needed after the deploy?"):
        assert space.json("lookup", query, "--no-count") == clone.json("lookup", query, "--no-count")
