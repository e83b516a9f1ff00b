import pytest

from tests.support.summaries import summaries_at_every_length, summary_of


@pytest.mark.parametrize(
    ("text", "chars", "expected"),
    [
        (
            "I just wanted to let you know that the budget review has moved to Thursday"
            " because the hall is taken.",
            45,
            "The budget review has moved to Thursday",
        ),
        (
            "Attached please find the signed contract (two copies) for the northern depot,"
            " which opens in spring.",
            50,
            "Attached: signed contract for northern depot",
        ),
        (
            "The review has moved to Thursday, because the figures from the northern depot are late.",
            45,
            "The review has moved to Thursday",
        ),
        (
            "After a long and rather tiring search, we have hired a new accountant for the northern depot.",
            35,
            "We have hired a new accountant",
        ),
        (
            "Could you please send the quarterly figures to the auditors for their yearly depot review?",
            50,
            "Please send the quarterly figures to the auditors",
        ),
    ],
)
def test_a_long_sentence_is_compressed_into_a_shorter_one(text, chars, expected):
    assert summary_of(text, chars) == expected


@pytest.mark.parametrize(
    ("text", "chars", "expected"),
    [
        (
            "The review has moved to Thursday, because the figures from the northern depot are late.",
            60,
            "The review has moved to Thursday [northern depot]",
        ),
        (
            "The review has moved to Thursday, because the figures from the Bank of Example Town are late.",
            60,
            "The review has moved to Thursday",
        ),
    ],
)
def test_a_whole_name_or_compound_that_was_left_out_is_added_in_brackets(text, chars, expected):
    assert summary_of(text, chars) == expected


@pytest.mark.parametrize(
    ("text", "chars", "expected"),
    [
        (
            "Team, could you please sign the lease and the deed prior to Friday?",
            35,
            "Sign lease & deed before Friday",
        ),
        ("The new depot is ready for the first delivery.", 35, "New depot ready for first delivery"),
        ("The auditor was asked to leave the depot.", 35, "Auditor was asked to leave depot"),
        ("I approve the lease for the new depot.", 30, "I approve lease for new depot"),
        ("Cancelled: the review of the lease.", 40, "Cancelled: the review of the lease."),
    ],
)
def test_a_headline_drops_small_words_but_not_those_that_say_who_did_what(text, chars, expected):
    assert summary_of(text, chars) == expected


@pytest.mark.parametrize(
    ("text", "claim", "needs"),
    [
        ("We will ship the order on Monday from the depot unless you cancel it.", "ship", "unless"),
        ("We will refund the deposit to your account if the goods come back by Friday.", "refund", "if"),
        ("If the tests pass, we will release the update to the customers on Friday.", "release", "If"),
        ("The proposal from the northern depot for a new loading bay was not approved.", "proposal", "not"),
        ("I would love to join the dinner on Friday at the club, but I can't come.", "join", "can't"),
        ("Please do not restart the mail server during the nightly backup.", "restart", ("backup", "…")),
        ("Please delete all the files in the scratch folder.", "delete", ("scratch", "…")),
        ("The meeting on Tuesday in the large hall has been cancelled.", "eeting", ("cancelled", "…")),
        ("At the depot I mentioned that you and I should attend the review.", "you", ("should", "…")),
    ],
)
def test_no_length_loses_what_the_claim_depends_on(text, claim, needs):
    for summary in summaries_at_every_length(text):
        assert claim not in summary or any(
            word in summary for word in ((needs,) if isinstance(needs, str) else needs)
        )


@pytest.mark.parametrize(
    ("text", "wholes"),
    [
        (
            "We paid $1,250,000.50 to Northern Example Holdings on March 3, 2026 for the river depot.",
            {"$": "$1,250,000.50", "Northern": "Northern Example Holdings", "March": "March 3, 2026"},
        ),
    ],
)
def test_no_length_cuts_a_number_a_date_or_a_name(text, wholes):
    for summary in summaries_at_every_length(text):
        assert all(whole in summary for sign, whole in wholes.items() if sign in summary), summary
