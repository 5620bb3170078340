import random
from datetime import date, datetime

import pytest

from graphmem.dates import find_durations, find_times, stated_date

SAID = datetime.fromisoformat("2024-03-14T18:10:00-05:00")  # a Thursday

READINGS = """
I moved yesterday | 2024-03-13
finished it last night | 2024-03-13
the day before yesterday | 2024-03-12
I cancelled it this morning | 2024-03-14
it comes the day after tomorrow | 2024-03-16
I had a filling on Monday | 2024-03-11
I fly on Monday | 2024-03-18
I sprained it last Friday | 2024-03-08
we met last Tues | 2024-03-12
see you next Tuesday | 2024-03-19
on Tuesday last week | 2024-03-05
two Fridays ago | 2024-03-01
I watched Saturday Night Live yesterday | 2024-03-13
we met Tom Friday Night | 2024-03-08
I went on the 3/8 | 2024-03-08
I gave blood last week | 2024-03-04 2024-03-10
the week before last | 2024-02-26 2024-03-03
last weekend | 2024-03-09 2024-03-10
the weekend just gone | 2024-03-09 2024-03-10
we camped over the weekend | 2024-03-09 2024-03-10
we're going camping this weekend | 2024-03-16 2024-03-17
two weekends ago | 2024-03-02 2024-03-03
earlier this week | 2024-03-11 2024-03-13
last month | 2024-02-01 2024-02-29
next year | 2025-01-01 2025-12-31
last summer | 2023-06-01 2023-08-31
in the summer of 2021 | 2021-06-01 2021-08-31
ten days ago | 2024-03-04
twenty-one days ago | 2024-02-22
a couple of weeks back | 2024-02-26 2024-03-03
a week ago today | 2024-03-07
three months ago | 2023-12-01 2023-12-31
5 years ago | 2019-01-01 2019-12-31
the exam is in three days | 2024-03-17
in the past two weeks | 2024-02-29 2024-03-14
I had one on the 9th and rested | 2024-03-09
I had one on the 20th | 2024-02-20
Can you sort a hotel for the 17th? | 2024-03-17
I got it in November | 2023-11-01 2023-11-30
we will marry in May | 2024-05-01 2024-05-31
I have committed to reading them by June 30 | 2024-06-30
I had finished by December 20 | 2023-12-20
I fainted on the last day of February | 2024-02-29
I relocated on 6 November | 2023-11-06
I've booked you in for Friday 17 May. | 2024-05-17
on the third of June, 2020 | 2020-06-03
March 15th, 2022 | 2022-03-15
in June last year | 2023-06-01 2023-06-30
back in 2017 | 2017-01-01 2017-12-31
in mid 2021 | 2021-05-01 2021-08-31
in early April 2023 | 2023-04-01 2023-04-10
the last week of August 2023 | 2023-08-25 2023-08-31
the Sunday before 25 May 2023 | 2023-05-21
in the 90s | 1990-01-01 1999-12-31
we met on Christmas Eve | 2023-12-24
at Easter 2023 | 2023-04-09
last Thanksgiving | 2023-11-23
on New Year’s Day we swam | 2024-01-01
2023-07-15 | 2023-07-15
on 15/03/2023 | 2023-03-15
on 3/4/2023 | 2023-03-04
15-Mar-22 | 2022-03-15
I paid on 2/20 | 2024-02-20
I was there from 5 to 19 October | 2023-10-05 2023-10-19
from February 2020 until November 2022 | 2020-02-01 2022-11-30
from November to February 2022 | 2021-11-01 2022-02-28
between March 3 and April 9, 2021 | 2021-03-03 2021-04-09
I was away from Friday to Monday | 2024-03-08 2024-03-11
from 1676 to 1695 | 1676-01-01 1695-12-31
In 1215 King John sealed it | 1215-01-01 1215-12-31
in Oct 1066 | 1066-10-01 1066-10-31
from Mar 1811 to 1827 | 1811-03-01 1827-12-31
between 1790 and Jun 1792 | 1790-01-01 1792-06-30
from 1700 to Feb 1702 | 1700-01-01 1702-02-28
revenue fell in Q3 | 2023-07-01 2023-09-30
we will ship by the end of Q2 | 2024-05-31 2024-06-30
2023-Q4 | 2023-10-01 2023-12-31
Q1 FY25 | 2025-01-01 2025-03-31
the last quarter of 2022 | 2022-10-01 2022-12-31
H2 2024 | 2024-07-01 2024-12-31
the first half of next year | 2025-01-01 2025-06-30
the current quarter | 2024-01-01 2024-03-31
it ships in week 14 | 2024-04-01 2024-04-07
2021-W01 | 2021-01-04 2021-01-10
send it by EOD | 2024-03-14
send it by EOD Friday | 2024-03-15
due EOW | 2024-03-15
by end of month | 2024-03-31
it will land at the end of the month | 2024-03-21 2024-03-31
we paid at the end of the month | 2024-02-20 2024-02-29
the rest of the week | 2024-03-14 2024-03-17
year to date | 2024-01-01 2024-03-14
it will arrive in 3 business days | 2024-03-19
the next two working days | 2024-03-15 2024-03-18
five business days after 1 March 2024 | 2024-03-08
the last business day of March | 2024-03-29
the last Friday in October 2023 | 2023-10-27
the second Tuesday of next month | 2024-04-09
Friday 2023-07-14 | 2023-07-14
see you Thursday 28/03 | 2024-03-28
see you Monday 18 | 2024-03-18
June 30,2015 | 2015-06-30
2019/Aug/01 | 2019-08-01
since 03/2021 | 2021-03-01 2021-03-31
on 4 May nineteen eighty-four | 1984-05-04
two weeks from 3 May 2024 | 2024-05-17
I'm away from next Monday to Friday | 2024-03-18 2024-03-22
I'll be back in 3 days | 2024-03-17
on Black Friday 2023 | 2023-11-24
I'll call at 9am | 2024-03-15
Yesterday the build broke at 9am | 2024-03-13
2019 was a hard year | 2019-01-01 2019-12-31
in the nineties | 1990-01-01 1999-12-31
we close on 22nd | 2024-03-22
next month on the 20th | 2024-04-20
from the 4th to the 9th of next month | 2024-04-04 2024-04-09
please book it in two days | 2024-03-16
three months after 31 January 2024 | 2024-04-30
can we do Fri | 2024-03-15
over the next two quarters | 2024-04-01 2024-09-30
2015-2018 | 2015-01-01 2018-12-31
the audit is in May on the 3rd | 2024-05-03
we open next year on May 3 | 2025-05-03
we moved last year in June | 2023-06-01 2023-06-30
next year's March | 2025-03-01 2025-03-31
next week's Friday | 2024-03-22
Monday in two weeks | 2024-03-25
it broke on Monday two weeks ago | 2024-02-26
does sat next week suit | 2024-03-23
I sat last week | 2024-03-04 2024-03-10
I came 3rd last month | 2024-02-01 2024-02-29
this year may be hard | 2024-01-01 2024-12-31
the first Monday next month | 2024-04-01
last Friday May 3 | 2024-05-03
week 2 of April | 2024-04-08 2024-04-14
week 3 of 2027 | 2027-01-18 2027-01-24
the week ending 22 March | 2024-03-16 2024-03-22
first half 2023 | 2023-01-01 2023-06-30
a year and 2 months ago | 2023-01-01 2023-01-31
two weeks and three days ago | 2024-02-26
we called it a day six days ago | 2024-03-08
I was ill 5 days 2 weeks ago | 2024-02-26 2024-03-03
a hundred days ago | 2023-12-05
posted 3d ago | 2024-03-11
two quarters ago | 2023-07-01 2023-09-30
three Sundays from now | 2024-03-31
the launch is 10 days away | 2024-03-24
ping me in 2 more days | 2024-03-16
delivery in 3 business days | 2024-03-19
the party is a week on Friday | 2024-03-22
I lost a week today | 2024-03-14
the Friday after next | 2024-03-29
it is due less than 3 days after tomorrow | 2024-03-15 2024-03-18
what did we bill in the previous two weeks? | 2024-02-29 2024-03-14
the two coming weeks | 2024-03-14 2024-03-28
the week ahead | 2024-03-14 2024-03-21
the preceding month | 2024-02-01 2024-02-29
last century | 1900-01-01 1999-12-31
I'll post it the next day | 2024-03-15
I'll fly on Monday and return the next day | 2024-03-18
what failed in the last 5 minutes | 2024-03-14
what is on for the rest of the day | 2024-03-14
which contracts expire in 30 days | 2024-04-13
I'll ring in the morning | 2024-03-15
let's start right now | 2024-03-14
see you tommorow | 2024-03-15
I'm booked from now until September | 2024-03-14 2024-09-30
I'll be away the weekend | 2024-03-16 2024-03-17
I'll be away April | 2024-04-01 2024-04-30
I'll be back 4/22 | 2024-04-22
I'll be back on the 22 | 2024-03-22
I'll be off 18th-22nd | 2024-03-18 2024-03-22
I'll be off 4-23 next month | 2024-04-04 2024-04-23
I'll be off Mon-Wed | 2024-03-18 2024-03-20
Sat morning suits | 2024-03-16
I'll move on May twenty-one | 2024-05-21
born 5 Sep 98 | 1998-09-05
last June 5th | 2023-06-05
Thu Mar 14 10:00:00 2019 | 2019-03-14
2016, November | 2016-11-01 2016-11-30
2014~2018 | 2014-01-01 2018-12-31
Mon 4/3 | 2024-03-04
Q4'23 | 2023-10-01 2023-12-31
revenue for the first quarter | 2024-01-01 2024-03-31
our 2017 revenue | 2017-01-01 2017-12-31
models of 2016 or later | 2016-01-01 2016-12-31
from the 1970s to 1990s | 1970-01-01 1999-12-31
on Mother's Day 2025 | 2025-05-11
Labor Day weekend 2024 | 2024-08-31 2024-09-02
"""


@pytest.mark.parametrize("line", READINGS.strip().splitlines())
def test_reading(line):
    text, days = line.split(" | ")
    (found,) = find_times(text, SAID)
    expected = [date.fromisoformat(day) for day in days.split()]
    assert (found.whole.first, found.whole.last) == (expected[0], expected[-1])


@pytest.mark.parametrize(
    "text",
    [
        "We may want to operate, and this may hurt",
        "I had lunch with April and a gift from May",
        "in April's car",
        "I got a second opinion, wait a second",
        "it listens on port 2019 and localhost:2020",
        "it cost $2019, or I paid around 1950",
        "version 3.11.12 and release 2024.1.2",
        "my order number is 2019",
        "I finished reading 1984",
        "I sing on Mondays and swim every Friday",
        "does 3/4 cup mean packed",
        "on the 14th floor",
        "I sat in the sun",
        "write it in 2000 words",
        "split it in 1024 chunks",
        "the rent went from 1210 to 1275",
        "from 1210 to 1275 seats",
        "I sold it for 1450",
        "we ate at Ruby Tuesday and read USA Today",
        "he scored in the third quarter",
        "wrap it in H1 tags",
        "in week 3 of the course",
        "at the end of the day it is your call",
        "the year-end report",
        "corn on the cob",
        "it took 3 business days",
        "we left the following week",
        "make the battery last two days",
        "I get up at 6am",
        "call +44 20-2011-2014",
        "I love October",
        "it failed two days later",
        "it worked on the second",
        "I read it in two days",
        "my last week at work was dull",
        "we fall in love and spring into action",
        "those 2 may be wrong",
        "a Christmas tree",
        "I've used it for 3 day trips",
        "inspired by autumn, I painted",
        "on 31 June 2023x",
        "I lived there for three years",
        "I love Friday Night Lights and Last Week Tonight",
        "we watched The Day After Tomorrow",
        "I teach Sunday school",
        "it takes the 3/8 wrench, on the 3/8 bolt",
        "I'll leave 1/2 for you, and I'll leave April a note",
        "I'll give it 8/12, and we won 3-1",
        "we're off 2000 from target, though we made 2000 sales",
        "we are on 3.11 and will upgrade to 10.12.19",
        "I took the SAT at 17",
        "the movie is in 3d",
        "we are planning a weekend away, and the beach is two hours away",
        "how do I learn Python in two weeks",
        "what can I see in three days in Rome",
        "please avoid 5pm meetings",
        "he scored in the last five minutes",
        "it was my last workday",
        "the next day we left",
        "what should I eat in the morning",
        "can you tell me where she works now",
        "it times out after 1800s, with highs in the 80s",
        "I watched Joker (2019) in a 2018 Honda",
    ],
)
def test_no_false_date(text):
    assert find_times(text, SAID) == []


@pytest.mark.parametrize(
    ("text", "relation"),
    [
        ("here since January 2023", "since"),
        ("I've played the cello for three years", "since"),
        ("away until Friday", "until"),
        ("due by 1 May", "by"),
        ("before 2020", "before"),
        ("after last week", "after"),
        ("later than 2018", "after"),
        ("pre-2020", "before"),
        ("I'll post Friday", "at"),
    ],
)
def test_relation(text, relation):
    assert [found.relation for found in find_times(text, SAID)] == [relation]


def test_a_length_up_to_now_gives_its_beginning():
    (found,) = find_times("for three years now", SAID)
    assert found.period.approximate
    assert found.period.first < date(2021, 3, 14) < found.period.last


def test_the_speakers_offset_decides_the_day():
    (found,) = find_times("yesterday", datetime.fromisoformat("2024-03-01T00:20:00+09:00"))
    assert found.period.start.isoformat() == "2024-02-29T00:00:00+09:00"


def test_a_time_of_day_makes_a_moment():
    (found,) = find_times("It is on Tuesday, September 24 at 9:30pm.", SAID)
    assert found.period.start.isoformat() == "2024-09-24T21:30:00-05:00"
    assert found.period.precision == "moment"


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("I'll ring at ten past seven pm", "2024-03-14T19:10"),
        ("I'll have it done by midnight", "2024-03-14T23:59"),
        ("it failed 2 hours 30 minutes ago", "2024-03-14T15:40"),
    ],
)
def test_a_moment_near_now(text, moment):
    (found,) = find_times(text, SAID)
    assert found.period.start.isoformat().startswith(moment)


def test_the_callers_tense_wins():
    assert find_times("on Monday", SAID, tense="past")[0].period.first == date(2024, 3, 11)
    assert find_times("on Monday", SAID, tense="future")[0].period.first == date(2024, 3, 18)


def test_a_rescheduling_is_two_dates():
    assert len(find_times("We moved it from April 3 to April 9", SAID)) == 2


def test_durations():
    text = "2 years and 3 months, twice a week, a 5-day trip, 3 days ago, a week and a half"
    assert [(d.text, round(d.days)) for d in find_durations(text)] == [
        ("2 years and 3 months", 822),
        ("5-day", 5),
        ("a week and a half", 10),
    ]


def test_stated_date():
    assert stated_date("Hello. Today is Friday, March 15, 2024.") == date(2024, 3, 15)
    assert stated_date("Today is my birthday, like 3 May 2020") is None
    assert stated_date("Today is Friday") is None


def test_any_text_gives_ordered_spans_and_never_raises():
    chance = random.Random(7)
    pieces = [*READINGS.split(), "İ", "ß", "\n", "0", "9999", "00/00/00", "٣", "at 13pm", "-", "'"]
    moments = [SAID, datetime(1, 1, 2), datetime(9999, 12, 30), datetime(2024, 2, 29)]
    for _ in range(3000):
        text = " ".join(chance.choices(pieces, k=chance.randint(1, 12)))
        position = 0
        for found in find_times(text, chance.choice(moments)):
            assert position <= found.start < found.end
            assert text[found.start : found.end] == found.text
            assert found.whole.first <= found.whole.last
            position = found.end
        assert all(duration.days >= 0 for duration in find_durations(text))


def test_a_date_that_was_moved_from_is_the_nearest_one():
    found = find_times("I moved the launch from 6 June to 27 June", SAID)
    assert [str(each.period.first) for each in found] == ["2024-06-06", "2024-06-27"]
