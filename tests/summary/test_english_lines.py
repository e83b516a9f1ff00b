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
            40,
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
    assert summary_of(text, chars, subject="Hello") == expected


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
            "The review has moved to Thursday [Bank of Example Town]",
        ),
        (
            "Depot Safety Week\n\nThe drill starts at noon in the main yard.",
            70,
            "The drill starts at noon in the main yard [Depot Safety Week]",
        ),
    ],
)
def test_a_whole_name_compound_or_heading_that_was_left_out_is_added_in_brackets(text, chars, expected):
    assert summary_of(text, chars) == expected


@pytest.mark.parametrize(
    ("text", "chars", "expected"),
    [
        (
            "Team, could you please sign the lease and the deed prior to Friday?",
            35,
            "Sign lease & deed before Friday",
        ),
        ("The report is available on the new server.", 31, "Report available on new server"),
        ("The auditor was asked to leave the depot.", 35, "Auditor was asked to leave depot"),
        ("I approve the lease for the new depot.", 30, "I approve lease for new depot"),
        ("Cancelled: the review of the lease.", 40, "Cancelled: the review of the lease."),
    ],
)
def test_a_headline_drops_small_words_but_not_those_that_say_who_did_what(text, chars, expected):
    assert summary_of(text, chars) == expected


@pytest.mark.parametrize(
    ("text", "chars", "expected"),
    [
        ("We will review the lease, which runs to May, with the bank.", 24, "We will review the lease"),
        ("We sent the bank the lease with a form the clerk had typed.", 28, "We sent the bank the lease"),
        ("We bought a new forklift and a spare battery for the depot.", 25, "We bought a new forklift"),
        ("We closed the yard because the storm flooded the road.", 24, "We closed the yard"),
        ("The clerk, a new hire from the bank, will audit the depot.", 30, "Clerk will audit depot"),
        ("Did the bank approve the loan for the second depot?", 34, "Did the bank approve the loan?"),
        ("I am sorry, but the depot lease ends on Friday.", 32, "The depot lease ends on Friday"),
        ("Here is the rota for the depot: Monday is still free.", 30, "Here is the rota for the depot"),
    ],
)  # fmt: skip
def test_a_cut_leaves_a_whole_clause(text, chars, expected):
    assert summary_of(text, chars).rstrip(".") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(See attached file: rota.xls)", "Attached: rota.xls"),
        ("Folks: my apologies. The depot roof leaks again.", "The depot roof leaks again."),
        ("The link is\n\nThe depot opens on Monday.", "The depot opens on Monday."),
        ("The lease is signed... keys come Friday", "The lease is signed - keys come Friday"),
        ("DEPOT NEWS The roof repairs start on Monday.", "The roof repairs start on Monday."),
        ("Greetings from the coast! The depot roof leaks.", "The depot roof leaks."),
        ("which lists every tool in the depot.\n\nThe list is now public.", "The list is now public."),
        ("I hope you can help me. The depot roof leaks.", "The depot roof leaks."),
        ("Is the depot roof leaking?Thank you.", "Is the depot roof leaking?"),
        ("I read your note re. Depot Road.", "I read your note re. Depot Road."),
        ("For the depot gate we used:\nA new brass key.", "For the depot gate we used: A new brass key."),
        ("Our new office in さいたま opens on Monday.", "Our new office in さいたま opens on Monday."),
        ("Approx. 80 pallets have come in.", "Approx. 80 pallets have come in."),
        ("The depot opens at 9 a.m.", "The depot opens at 9 a.m."),
        ("The depot roof leaks.\n\nFront Desk, Example Ltd.", "The depot roof leaks."),
        ("Thank You for fixing the roof!", "Thanks for fixing the roof"),
        ("Kim: Enclosed is the lease.", "Attached: the lease"),
        ("Status: the roof leaks.", "Status: the roof leaks."),
        ("gcc fails on the new server.", "gcc fails on the new server."),
        ("The yard opens at noon.?", "The yard opens at noon"),
        ("The depot roof leaks. Thanks for the details.", "The depot roof leaks."),
    ],
)  # fmt: skip
def test_a_line_is_made_of_finished_sentences(text, expected):
    assert summary_of(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It works for me now.", "It works for me now [re: Depot scanner fault]"),
        ("The depot scanner works.", "The depot scanner works."),
        ("A new cable fixed the reader.", "A new cable fixed the reader [re: Depot scanner fault]"),
        ("Bay 4 12.5 / 30.0\nBay 5 11.0 / 28.5", "Depot scanner fault"),
        ("revision: 4711\nauthor: desk@example.org", "Depot scanner fault"),
    ],
)
def test_the_subject_helps_out_where_the_text_says_too_little(text, expected):
    assert summary_of(text, subject="Re: [staff] Depot scanner fault") == expected


def test_no_sentence_is_skipped_between_two_that_are_shown():
    text = "The van is back. The truck that we hired from the garage has broken down. Repairs cost $900."
    for summary in summaries_at_every_length(text):
        assert not ("van" in summary and "Repairs cost" in summary) or "truck" in summary.lower()


@pytest.mark.parametrize(
    ("text", "chars", "expected"),
    [
        ("As some of you may already know, the hall is closed.", 100, "The hall is closed"),
        ("-- The hall is closed.", 100, "The hall is closed"),
        (
            "In an effort to better organize the work and limit the costs related to the move,"
            " we have formed a committee.",
            35,
            "We have formed a committee",
        ),
        ("Please be informed, the hall is closed.", 100, "The hall is closed"),
        (
            "WEEKLY FARES\n\nHello Sales Team!\n\nThe night ferry is half price.",
            100,
            "The night ferry is half price.",
        ),
        ("Just a quick note to let you know that the hall is closed.", 100, "The hall is closed"),
        ("Attention all drivers: Please be aware that the yard is closed.", 100, "The yard is closed"),
        (
            "Thanks to the efforts of the whole northern team, we have met our target.",
            30,
            "We have met our target",
        ),
        (
            "The minutes are here:\nhttps://wiki.example.org/minutes",
            100,
            "The minutes are here: wiki.example.org",
        ),
        (
            "The parking permits for the staff of the depot in the old harbour will expire on Friday.",
            50,
            "Parking permits… will expire on Friday",
        ),
    ],
)
def test_the_line_reaches_the_point(text, chars, expected):
    assert summary_of(text, chars, subject="Hello") == expected


def test_a_topic_is_only_for_mail_without_a_subject():
    text = "The review has moved to Thursday, because the figures from the northern depot are late."
    assert summary_of(text, 60).endswith("[northern depot]")
    assert summary_of(text, 60, subject="Review") == "The review has moved to Thursday"


def test_a_lead_in_is_not_joined_to_what_follows_a_line_of_code():
    summary = summary_of("Put this in the file:\nrota = 2\n\nThe scanner will then start.", subject="Hello")
    assert "file: The" not in summary


def test_a_topic_leaves_the_sentence_its_verb():
    assert "ready" in summary_of("The new depot is ready for the first delivery.", 35)


def test_a_name_under_a_short_note_is_no_part_of_it():
    assert summary_of("the roof is fixed now\nkim", subject="Hello") == "The roof is fixed now"


def test_another_language_is_only_clipped():
    text = "Die Halle am alten Hafen bleibt bis Freitag geschlossen, weil das Dach repariert werden muss."
    assert all(text.startswith(line.removesuffix("…")) for line in summaries_at_every_length(text))
    assert summary_of(text, 60) == "Die Halle am alten Hafen bleibt bis Freitag geschlossen…"


def test_another_language_keeps_the_condition_that_opens_it():
    text = "Als de levering niet voor vrijdag in de oude haven aankomt, we annuleren de hele order."
    assert all(line.startswith("Als") for line in summaries_at_every_length(text))


def test_the_subject_is_better_than_a_sentence_in_two_pieces():
    text = (
        "Drivers bringing pallets of tinned goods to the northern depot after dark should not use gate two."
    )
    assert summary_of(text, 40, subject="Night deliveries") == "Night deliveries"


@pytest.mark.parametrize(("subject", "topic"), [("Re: Hello!", ""), ("Re: Scanner", " [re: Scanner]")])
def test_only_a_subject_that_names_something_is_a_topic(subject, topic):
    assert summary_of("It works for me now", subject=subject) == f"It works for me now{topic}"


@pytest.mark.parametrize(
    "text", ["The canteen closes early", "You received two parcels", "The ferry departs at noon"]
)
def test_a_short_sentence_needs_no_full_stop_to_beat_the_subject(text):
    assert summary_of(text, subject="Some news").startswith(text)


def test_two_nouns_that_share_a_third_are_not_parted():
    text = (
        "We have agreed to the sale of the wholesale gas and power business, which was announced in spring."
    )
    assert not any(summary.endswith(" gas") for summary in summaries_at_every_length(text))


def test_a_clip_would_rather_end_a_clause_than_start_the_next():
    text = "You have won the first prize of our great spring draw, so from this moment on you are a rich man."
    assert summary_of(text, 78, spam=True) == "You have won the first prize of our great spring draw…"


def test_no_line_stops_one_word_behind_a_pause():
    text = "We now stock a new range of electric bicycles — perfect for the daily ride through the city."
    assert not any(summary.endswith("perfect") for summary in summaries_at_every_length(text))


def test_a_topic_is_no_half_of_a_name():
    text = "It is my honor to lead our team in this year's Example Town Hospital Fund (ETHF) Walk on Sunday."
    assert not any(summary.endswith("Fund]") for summary in summaries_at_every_length(text))


def test_a_time_that_opens_the_next_clause_goes_with_it():
    text = "I am running the new release and a few days ago, the sound from the front socket just died on me."
    assert not any(summary.endswith("ago") for summary in summaries_at_every_length(text))
