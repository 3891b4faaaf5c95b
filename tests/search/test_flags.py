import pytest

GOTCHAS = {
    "rm -rf build deletes the uploads": "It is a bind mount.",
    "docker compose down -v wipes the database": "The volume has no backup.",
    "Pruning is slow": "So is `find . -name cache -delete`, and git push --force -u origin.",
    "Verbose logs": "Pass -v to grep. Postgres wipes nothing.",
    "Applying": "terraform apply with auto-approve is rash, as is go test with race on.",
    "A table is missing": 'ERROR: relation "orders" does not exist',
}


@pytest.fixture
def commands(space):
    space.write("times/shop/web/gotchas.md", "".join(f"## {a}\n\n{b}\n\n" for a, b in GOTCHAS.items()))
    return space


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("rm -rf build", "rm -rf"),
        ("docker compose down -v", "docker"),
        ("is it safe to run docker compose down -v here?", "docker"),
        ("docker compose -f a.yml down -v", "docker"),
        ("find /tmp -name cache -delete", "Pruning"),
        ("terraform apply -auto-approve", "Applying"),
        ("go test -race ./...", "Applying"),
        ("git push --force -origin", "Pruning"),
        ('ERROR: relation "users" does not exist', "A table"),
    ],
)
def test_a_pasted_command_or_error_is_text(commands, query, title):
    assert commands.found(query)[0].startswith(title)
    assert "Excluded" not in commands.run("lookup", query).err


@pytest.mark.parametrize(
    ("query", "title", "excluded"),
    [("wipes -postgres", "docker", "postgres"), ('wipes -"down"', "Verbose", "down")],
)
def test_a_word_is_excluded_and_the_result_says_so(commands, query, title, excluded):
    (found,) = commands.found(query)
    assert found.startswith(title)
    assert f"Excluded: entries with {excluded}." in commands.run("lookup", query).err
