"""A deadline is read as it was meant, or refused with the cause."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clustergrade.core.errors import UserError
from clustergrade.core.times import moment
from clustergrade.core.typed_times import typed_time

DUE = datetime(2027, 3, 1, 17)


@pytest.mark.parametrize(
    ("typed", "in_utc"),
    [
        ("2027-03-04 17:00", "2027-03-04 17:00"),
        ("2027-04-05 17:00", "2027-04-05 16:00"),
        ("2027-03-04", "2027-03-04 23:59:59"),
        ("2027-04-05T17:00:00Z", "2027-04-05 17:00"),
        ("March 5th, 2027 at 5 p.m.", "2027-03-05 17:00"),
        ("Fri 5 March noon", "2027-03-05 12:00"),
        ("5 March 5.30pm", "2027-03-05 17:30"),
        ("25.03.2027 17.30", "2027-03-25 17:30"),
        ("3/25/27 9:00", "2027-03-25 09:00"),
        ("5 April 17:00 BST", "2027-04-05 16:00"),
        ("5 April 17:00 utc", "2027-04-05 17:00"),
        ("5 April 17:00 UTC+2", "2027-04-05 15:00"),
        ("5 April 17:00 America/New_York", "2027-04-05 21:00"),
        ("20 December 17:00", "2026-12-20 17:00"),
    ],
)
def test_a_time_is_read_in_the_courses_zone_unless_it_names_one(typed, in_utc):
    assert typed_time(typed, "Europe/London", DUE) == datetime.fromisoformat(in_utc)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("5/3/2027 17:00", "could be 5 March or 3 May"),
        ("5 March 5:00", "morning or the afternoon"),
        ("5 March midnight", "start or the end"),
        ("5 March 12am", "start or the end"),
        ("Thursday 5 March", "5 March 2027 is a Friday"),
        ("Friday 5pm", "which day and month"),
        ("March 2027", "which day and month"),
        ("5 April 17:00 IST", "has the zone IST"),
        ("5 April 17:00 Mars/Olympus", "not a time zone"),
        ("2027-03-28 01:30", "when the clocks change"),
        ("2027-10-31 01:30", "when the clocks change"),
        ("46451.7", "cannot be read"),
        ("9999-12-31 23:59 -05:00", "cannot be read"),
        ("", "cannot be read"),
    ],
)
def test_a_doubtful_time_is_refused_with_the_cause(typed, cause):
    with pytest.raises(UserError, match=cause):
        typed_time(typed, "Europe/London", DUE)


@settings(max_examples=60)
@given(
    st.datetimes(datetime(2027, 1, 1), datetime(2027, 8, 1)),
    st.sampled_from(["Europe/London", "America/New_York", "Australia/Sydney", "Asia/Kathmandu"]),
    st.sampled_from(["%d/%m/%Y %H:%M", "%m/%d/%y %I:%M %p", "%a %d %b %H:%M", "%Y-%m-%d %H:%M"]),
)
def test_no_usual_spelling_is_misread(time, zone, spelling):
    time = time.replace(second=0, microsecond=0, fold=0)
    assert typed_time(moment(time, zone), zone, DUE) == time
    local = time.replace(tzinfo=UTC).astimezone(ZoneInfo(zone))
    try:
        assert typed_time(local.strftime(spelling), zone, DUE) == time
    except UserError as error:
        assert "could be" in str(error) or "clocks change" in str(error)
