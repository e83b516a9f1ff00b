from mailfilter.store.ledger import Changes
from tests.support.mailboxes import Learner, Maildir, note


def test_a_scan_is_remembered(config, tmp_path):
    maildir, learner = Maildir(tmp_path / "Maildir"), Learner(config.state, database=config.database)
    raw = maildir.add("仕事", note("仕事"))
    maildir.folder("nul\0")
    assert learner.scan(maildir).waiting == 1
    assert learner.scan(maildir).waiting == 0
    maildir.move(raw, "Junk")
    assert learner.scan(maildir).changes == {"Junk": Changes(added=1)}
