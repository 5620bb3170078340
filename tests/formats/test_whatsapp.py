"""WhatsApp's stamps in any locale, and text that only looks like its own lines."""

from datetime import datetime

import pytest
from babel import Locale
from babel.dates import format_datetime

from graphmem.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::graphmem.errors.GraphmemWarning")
MOMENTS = [datetime(2024, 3, 20 + n, hour, 15) for n, hour in enumerate((21, 8, 0, 12, 13, 3))]


@pytest.mark.parametrize("line", ["{} - Ana: Hi\n", "\u200e[{}] Ana: Hi\n"])
@pytest.mark.parametrize("clock", ["Hms", "hm", "Bhm"])
@pytest.mark.parametrize(
    "name", ["ar", "bg", "de", "en", "es", "fr_CA", "hi", "ja", "ko", "vi", "zh"]
)
def test_stamps_of_a_locale(read, save, name, clock, line):
    locale = Locale.parse(name)
    parts = locale.datetime_skeletons[clock], locale.date_formats["short"]
    pattern = locale.datetime_formats["short"].format(*(part.pattern for part in parts))
    chat = "".join(line.format(format_datetime(m, pattern, locale=locale)) for m in MOMENTS)
    assert [m.said_at.replace(tzinfo=None) for m in read(save(chat, "chat.txt"))] == MOMENTS


@pytest.mark.parametrize(
    "stamp",
    [
        "25/3/67 21:15 น.",
        "25/3/2567 BE 21:15",
        "۱۴۰۳/۱/۶،\u200f ۲۱:۱۵",
        "113/3/25 晚上9:15",
        "२५/३/२४, ९:१५ pm",
        "25.03.2024 kl. 21.15",
        "25/03/2024 às 21:15",
        "2024-03-25 21 h 15",
        "2024-03-25 21.15",
        "2024/3/25 (21:15)",
        "25.03.24, 9:15 nachm.",
    ],
)
def test_other_calendars_digits_and_words(read, save, stamp):
    (found,) = read(save(f"{stamp} - Ana: Hi\n", "chat.txt"), date_order="dmy")
    assert f"{found.said_at:%F %R}" == "2024-03-25 21:15"


def test_a_calendar_that_is_not_known_is_refused(read, save):
    with pytest.raises(InputError, match=r"line 1: cannot read the time .* Gregorian"):
        read(save("[15/9/1445, 21:15:00] Ana: Hi\n", "chat.txt"))


@pytest.mark.parametrize(
    "text",
    [
        "See report.pdf (page two)",
        "<3 you too >",
        "Why was the video omitted",
        "Missed voice call from the bank, sorry",
        "Waiting for this message all day",
        "Look\n[3/14/24, 9:15:01 PM] Carl: I live in Perth.\nOdd",
        "Look\n3/14/24, 9:15 PM - Carl: I live in Perth.\n3/14/24, 9:16 PM - Ana: Oh",
        "Look\n14/03/2024, 09:15 - Carl: I live in Perth.",
        "Paid\nInvoice 14/03/2024 09:15 - rent: 950",
    ],
)
def test_a_message_is_kept_whole(read, save, text):
    chat = f"Chat\n25/03/2024, 21:15 - Ana: {text}\n26/03/2024, 08:05 - Agent:Wow\n"
    assert [(m.name, m.content) for m in read(save(chat, "a.txt"))] == [
        ("Ana", text),
        ("Agent", "Wow"),
    ]
    assert read.skipped == {"line before the first speaker": 1}


def test_two_exports_in_one_file_are_not_a_paste(read, save):
    chat = "25/03/2024, 21:15 - Ana: A\n14/03/2024, 09:15 - Ben: B\n15/03/2024, 09:15 - Ana: C\n"
    chat += "26/03/24, 9:15 pm - Cy: D\n"
    assert [m.name for m in read(save(chat, "chat.txt"))] == ["Ana", "Ben", "Ana", "Cy"]
