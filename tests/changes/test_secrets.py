import random
import string

import pytest

from squadmem.changes import secrets
from support import TOKEN

KEY = "-----BEGIN OPENSSH " + "PRIVATE KEY-----\nb3BlbnNzaC1rZXktdjEAAAAABG5vbmU\n"


@pytest.mark.parametrize(
    "secret",
    [
        TOKEN,
        KEY,
        "AKIA" + "Q3EGRJ7ZP2LMN4VB",
        "postgres://app:" + "h7Gk2pQ@db/app",
        "DB_PASSWORD=" + "HarbourLight2024!",
        "redis://:" + "hunter2@cache",
    ],
)
def test_a_credential_is_refused_without_being_repeated(space, secret):
    words = ("close", "web", "--journal", "fine", "--decision", "Rotate", f"it was\n{secret}")
    for extra in ((), ("--dry-run",)):
        said = space.refused(*words, *extra)
        assert "decision 1, line 3" in said
        assert "--allow-secrets" in said
        assert secret[-12:] not in said
    space.ok(*words, "--allow-secrets")
    space.close("web", journal="What is there already blocks no later write.")


@pytest.mark.parametrize(
    "text",
    [
        "Tokens start with ghp_ and keys with AKIA.",
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "ghp_" + "x" * 36,
        "AKIAIOSFODNN7EXAMPLE",
        "postgres://user:password@host https://u:${PASS}@h https://u:<senha>@h https://u:DB_PASSWORD@h",
        "https://host:8080/a@b and git@host:repo",
        "The file starts with -----BEGIN PRIVATE KEY----- and is short.",
        "postgres://postgres:postgres@localhost/dev amqp://guest:guest@mq mysql://root:devpass@127.0.0.1",
        "idempotency token: 3f2b8c1e-9a4d-4e6f-b1c2-7d8e9f0a1b2c",
        "DB_PASSWORD=op://prod/db7/password2x API_KEY=${API_KEY} SECRET=$(cat /run/s3cr3t)",
        'password = os.environ["DB_PASSWORD_2"]; token: settings.oauth2AccessToken',
        "OPENAI_API_KEY=sk-test-mock-key-not-real, or sk-learn-compatible-estimators",
        '{"token": "eyJ0eXAiOiJKV1QiLCJhbGci..."} Authorization: Bearer <token>',
        "ssh -o PreferredAuthentications=password ops@192.168.1.100",
        "The password is required, and the secret: rotation.",
        "http://localhost:3000/@vite/client docker://app:v1@sha256:9f86d081",
        "the task-runner-for-the-long-nightly-reconciliation-job-in-the-warehouse",
    ],
)
def test_prose_hashes_and_placeholders_pass(text):
    assert list(secrets.find(text)) == []


@pytest.mark.parametrize(
    "form",
    [
        "eyJhbGciOiJIUzI1NiJ9.eyJ{0}.{0}",
        "DB_PASSWORD={}",
        "aws_secret_access_key = {}",
        '"client_secret": "{}",',
        "**Senha:** `{}`",
        "the password is {}.",
        "| API key | {} |",
        "RAILS_MASTER_KEY={0} or MAPS_KEY={0}",
        "Authorization: Bearer {}",
        "deploy --token {}",
        "Password for staging: {}",
        "mysql -u root -p{} shop",
        "docker login -u me -p {}",
        "<password>{}</password>",
        "machine api.test login me password {}",
        "https://api.test/v1?key={}",
        "curl -u admin:{} https://api.test",
        "https://hooks.slack.com/services/T0A1/B0B2/{}",
        "https://discord.com/api/webhooks/81726354/{}",
        "jdbc:postgresql://db/app?password={}&user=a",
        "DefaultEndpointsProtocol=https;AccountKey={}==;EndpointSuffix=x",
        "postgres://app:k9${}@db.test/app",
        "postgres://app:k9*{}@db.test/app",
        "postgres://app:k9/{}@localhost/app",
        "_ghp_{}_",
        "sb_secret_{}",
        "whsec_{}",
    ],
)
@pytest.mark.parametrize("alphabet", [string.ascii_letters + string.digits, "0123456789abcdef"])
def test_a_random_value_in_a_secrets_place_is_found_and_masked(form, alphabet):
    for seed in range(20):
        value = "".join(random.Random(seed).choices(alphabet, k=32))
        assert value not in secrets.masked(form.format(value))
