"""Writing chats in KakaoTalk's layouts, for the readers to read back."""

import csv
import io
from datetime import datetime, timedelta
from itertools import groupby

from maltu.exports.chats import Message

WEEKDAYS = "월화수목금토일"


def _clock(time):
    return f"{'오전' if time.hour < 12 else '오후'} {time.hour % 12 or 12}:{time.minute:02}"


def _day(time):
    return f"{time.year}년 {time.month}월 {time.day}일"


def _weekday(time):
    return f"{_day(time)} {WEEKDAYS[time.weekday()]}요일"


def _text_export(header, separator, line, messages):
    lines = [header]
    for _, day in groupby(messages, lambda message: message.time.date()):
        day = list(day)
        lines += [separator(day[0].time), *map(line, day)]
    return "\r\n".join(lines) + "\r\n"


def android(messages):
    return _text_export(
        "\ufeff해솔 님과 카카오톡 대화\r\n저장한 날짜 : 2030년 3월 6일 오전 9:00\n",
        lambda time: f"\r\n{_day(time)} {_clock(time)}",
        lambda m: f"{_day(m.time)} {_clock(m.time)}, {m.sender} : {m.text}",
        messages,
    )


def ios(messages):
    return _text_export(
        "\ufeffTalk_2030.3.5 21:07-1.txt\r\n저장한 날짜 : 2030. 3. 6. 오전 9:00\r\n\r\n",
        lambda time: f"\r\n{_weekday(time)}",
        lambda m: f"{m.time.year}. {m.time.month}. {m.time.day}. {_clock(m.time)}, {m.sender} : {m.text}",
        messages,
    )


def windows(messages):
    return _text_export(
        "해솔 님과 카카오톡 대화\r\n저장한 날짜 : 2030-03-06 09:00:12\r\n",
        lambda time: f"{'-' * 15} {_weekday(time)} {'-' * 15}",
        lambda m: f"[{m.sender}] [{_clock(m.time)}] {m.text}",
        messages,
    )


def mac(messages):
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerows([("Date", "User", "Message"), *((m.time, m.sender, m.text) for m in messages)])
    return text.getvalue()


LAYOUTS = {"android": android, "ios": ios, "windows": windows, "mac": mac}


def conversation(texts, speakers=("해솔", "다온"), start=datetime(2025, 3, 4, 19), minutes=1):
    return [
        Message(start + timedelta(minutes=n * minutes), speakers[n % len(speakers)], "text", text)
        for n, text in enumerate(texts)
    ]


def save(path, messages, layout=android):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(layout(messages).encode())
    return path
