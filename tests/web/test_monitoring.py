import json

from prometheus_client.parser import text_string_to_metric_families

from tests.support.daemons import eventually, free_port
from tests.support.mail import letter
from tests.support.postgres import PASSWORD, running_postgres
from tests.support.relay import running_relay
from tests.support.web import Visitor


def samples(text):
    families = text_string_to_metric_families(text)
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def test_metrics_and_health_follow_the_workers_and_the_database(tmp_path):
    port = free_port()
    monitor = Visitor(port)
    with running_postgres() as postgres:
        settings = {
            "database": postgres.new_database(),
            "serve": {"workers": 2, "web": f"127.0.0.1:{port}"},
            "web": {"url": "https://filter.example.org"},
        }
        with running_relay(tmp_path, settings) as relay:
            link = relay.command("signin").stdout.decode().strip()
            sign_in = link.removeprefix("https://filter.example.org")
            assert "; Secure" in monitor.get(sign_in, Host="filter.example.org").headers["Set-Cookie"]
            health = monitor.get("/health", Host="mx1.example.org")
            assert (health.status, json.loads(health.text)["status"]) == (200, "ok")

            with postgres.down():
                for _ in range(6):
                    assert not relay.send(letter(subject="Sent meanwhile"))
                eventually(lambda: monitor.get("/health").status == 503)
                health, metrics, page = (monitor.get(path) for path in ("/health", "/metrics", sign_in))

            eventually(lambda: monitor.get("/health").status == 200)
            eventually(lambda: relay.command("search", "meanwhile").stdout.count(b"\n") == 6)

    assert json.loads(health.text) == {
        "status": "degraded",
        "database": "down",
        "history": "down",
        "models": "up",
    }
    assert page.status == 503
    assert not any(secret in metrics.text + page.text for secret in (PASSWORD, "example", "meanwhile"))
    found = samples(metrics.text)
    assert all(name.startswith("mailfilter_") for name, *_ in found)
    assert found["mailfilter_database_up",] == found["mailfilter_trained",] == 0
    assert found["mailfilter_messages_total", "smtp", "unsure"] == 6
    assert found["mailfilter_outcomes_total", "delivered"] == 6
    assert found["mailfilter_analysis_seconds_bucket", "+Inf"] == 6
