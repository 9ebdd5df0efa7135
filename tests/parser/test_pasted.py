"""No time in a pasted log or mail is read as when."""

import pytest
from reading_help import jobs_of, spoken

from cronpro.core.schedule import fires
from cronpro.nlp.reader import read

LOGS = [
    "2026-11-03 23:10:07,512 ERROR retry in 5 minutes\n2026-11-03 23:15:07,630 ERROR gave up at 11pm",
    "[2026-11-03T23:10:07Z] poll every 30 seconds\n[2026-11-03T23:10:37Z] poll every 30 seconds",
    "Nov  3 23:10:00 box cron[7]: daily backup\nNov  3 23:10:41 box cron[7]: next run tomorrow at 4am",
    '10.0.0.7 - - [03/Nov/2026:23:10:07 +0000] "GET /"\n10.0.0.9 - - [03/Nov/2026:23:11:52 +0000] "GET /"',
    "WARN 2026/11/03 23:10:07 timed out\n    at Monday.run(in 3 days)\nINFO 2026/11/03 23:10:09 每天8点重试",
]
BODY = "Every Friday at 5pm we file the notes. Remind me on Monday at 8am, except holidays.\n" * 30
MAILS = [
    f"From: desk@example.org\nDate: Tue, 3 Nov 2026 16:40\nSubject: Friday at 3pm\n\n{BODY}The front desk",
    f"发件人：前台\n主题：周五下午3点开会\n\n{'每周五下午5点整理纪要，周一上午8点提醒我。' * 100}\n前台",
]


def first_fires(utterance):
    jobs = jobs_of(utterance)
    return [f"{fires.upcoming(job.schedule, utterance.now, 1)[0]:%m-%d %H:%M}" for job in jobs]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("material", LOGS + MAILS, ids=lambda material: material[:16])
@pytest.mark.parametrize(
    "words",
    [
        "Remind me tomorrow at 9am to read this\n{}",
        "明天上午9点提醒我看一下：\n\n{}",
        "{}\n\nRead it tomorrow at 9am",
    ],
)
def test_it_is_all_task(words, material, line_end):
    utterance = spoken(words.format(material).replace("\n", line_end))
    assert first_fires(utterance) == ["11-05 09:00"]
    assert material.replace("\n", line_end) in jobs_of(utterance)[0].task


@pytest.mark.parametrize("material", LOGS + MAILS, ids=lambda material: material[:16])
def test_alone_it_asks_for_nothing(material):
    assert read(spoken(material)).code == "no_schedule"


def test_words_between_two_logs_are_read():
    assert first_fires(spoken(f"{LOGS[0]}\nRemind me tomorrow at 9am to compare it with\n{LOGS[1]}")) == [
        "11-05 09:00"
    ]


def test_a_list_of_plans_is_no_log():
    plans = "2026-11-06 14:00:00 book the van\n2026-11-09 16:30:00 send the invoice"
    assert first_fires(spoken(plans)) == ["11-06 14:00", "11-09 16:30"]
