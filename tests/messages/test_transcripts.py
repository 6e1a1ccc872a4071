from datetime import datetime

import pytest

from textkin.messages import Summary, read

EVENING, MORNING = datetime(2025, 3, 7, 18, 2), datetime(2025, 3, 8, 0, 5)
CHAT = [("Ann Lee", "hi\n\nthere", EVENING), ("Bo", '"so" [sighs]', MORNING)]


@pytest.mark.parametrize("end", ["\r\n", "\n"])
@pytest.mark.parametrize(
    ("title", "days", "clocks", "photo"),
    [
        (
            "[LINE] Chat history with Bo",
            "Fri, 03/07/2025|Sat, 03/08/2025",
            "6:02 PM|12:05 AM",
            "Photo",
        ),
        ("Chat history in Bo", "Fri, 07/03/2025|Sat, 08/03/2025", "06:02pm|00:05", "Voice message"),
        ("[LINE] 與Bo的聊天記錄", "2025/3/7週五|2025/03/08（六）", "下午06:02|上午12:05", "貼圖"),
        ("[LINE] Boとのトーク履歴", "2025.03.07 金曜日|2025/03/08(土)", "午後6:02|0:05", "動画"),
        ("[LINE] Bo", "2025년 3월 7일 금요일|2025. 3. 8.(토)", "오후 6:02|오전 12:05", "사진"),
        ("[LINE] Bo", "ศ. 2568/03/07|ส. 2568/03/08", "18:02|00.05", "สติกเกอร์"),
    ],
)
def test_line_in_each_language(write, end, title, days, clocks, photo):
    (friday, saturday), (six, five) = days.split("|"), clocks.split("|")
    lines = [title, "Saved on: 2025/03/09 10:00", "", friday, f'{six}\tAnn Lee\t"hi\n\nthere"']
    lines += [f"{six}\tBo\t[{photo}]", f"{six}\t\tCy joined", f"{six}\tBo\t☎ Call time 0:12", ""]
    lines += [saturday, f'{five}\tBo\t"so" [sighs]', f"{five}\tBo\tMessage unsent.", ""]
    assert [m[:4] for m in read(write("Bo.txt", end.join(lines)))] == [(*m, "Bo") for m in CHAT]


def test_a_record_pasted_in_line_stays_text(write):
    pasted = "look\n2025/03/01(土)\n09:00\tCy\tno"
    chat = f'[LINE] x\r\n\r\n2025/03/07(金)\r\n18:02\tAnn\t"{pasted}"\r\n18:03\tBo\t[sighs]\r\n'
    assert [m.text for m in read(write("a.txt", chat))] == [pasted, "[sighs]"]


def test_line_with_spaces_for_tabs(write):
    rows = ["2025.03.07 Friday", "18:02 Ann Lee I am here", "18:03 Ann Lee Stickers"]
    rows += ["18:04 Bo I see", "18:05 Bo I do", "18:06 Bo unsent a message."]
    rows += ["2025.03.08 Saturday", "09:00 Ann Lee Photos are up", ""]
    assert [(m.sender, m.text, m.time.day) for m in read(write("a.txt", "\n".join(rows)))] == [
        ("Ann Lee", "I am here", 7),
        ("Bo", "I see", 7),
        ("Bo", "I do", 7),
        ("Ann Lee", "Photos are up", 8),
    ]


def test_line_asks_for_an_order_that_its_days_do_not_show(write):
    path, summary = write("a.txt", "[LINE] x\n\nJum, 07/03/2025\n18.02\tAnn\thai\n"), Summary()
    assert read(path, summary=summary)[0].time is None
    assert "date_order" in summary.choices
    assert read(path, date_order="dmy")[0].time == EVENING


KAKAO = {
    "windows": """Bo 님과 카카오톡 대화|저장한 날짜 : 2025-03-09 10:44:52|
|--------------- 2025년 3월 7일 금요일 ---------------|[Ann Lee] [오후 6:02] hi||there
|Cy님이 들어왔습니다.|[Bo] [오후 6:03] 사진 3장
|--------------- 2025년 3월 8일 토요일 ---------------
|[Bo] [오전 12:05] "so" [sighs]|[Bo] [오전 12:06] 파일: 표.xlsx""",
    "windows in English": """KakaoTalk Chats with Bo|Date Saved : 2025-03-09 10:44:52|
|--------------- Friday, March 7, 2025 ---------------|[Ann Lee] [6:02 PM] hi||there
|[Bo] [18:03] Emoticons|--------------- Saturday, March 8, 2025 ---------------
|[Bo] [12:05 AM] "so" [sighs]""",
    "android": """\ufeffBo 님과 카카오톡 대화|저장한 날짜 : 2025년 3월 9일 오전 11:29||
|2025년 3월 7일 오후 6:02|2025년 3월 7일 오후 6:02, Ann Lee : hi||there
|2025년 3월 7일 오후 6:03, Cy님이 나갔습니다.||2025년 3월 8일 오전 12:05
|2025년 3월 8일 오전 12:05, Bo : "so" [sighs]
|2025년 3월 8일 오전 12:06, Bo : 삭제된 메시지입니다.""",
    "android in English": """\ufeffKakaoTalk Chats with Bo|Date Saved : March 9, 2025, 1:08 PM||
|March 7, 2025, 6:02 PM|March 7, 2025, 6:02 PM, Ann Lee : hi||there||March 8, 2025, 12:05 AM
|March 8, 2025, 12:05 AM, Bo : Photo|March 8, 2025 at 12:05\u202fAM, Bo : "so" [sighs]""",
    "iphone": """Talk_2025.3.9 10:00-1.txt|저장한 날짜 : 2025. 3. 9. 오전 10:00
|||2025년 3월 7일 금요일
|2025. 3. 7. 오후 6:01: Ann Lee님이 들어왔습니다.|2025. 3. 7. 오후 6:02, Ann Lee : hi||there|
|2025년 3월 8일 토요일|2025. 3. 8. 00:05, Bo : "so" [sighs]""",
}


@pytest.mark.parametrize("device", KAKAO)
def test_kakaotalk_from_each_device(write, device):
    text = KAKAO[device].replace("\n", "").replace("|", "\r\n") + "\r\n"
    assert [m[:4] for m in read(write("Bo.txt", text))] == [(*m, "Bo") for m in CHAT]


def test_kakaotalk_on_android_marks_its_owner(write):
    chat = "March 7, 2025, 6:02 PM, you : a\nMarch 7, 2025, 6:02 PM, Bo : b : c\n"
    assert [(m.text, m.own) for m in read(write("a.txt", chat))] == [("a", True), ("b : c", False)]


def test_a_table_with_kakaotalks_columns_keeps_a_typed_placeholder(write):
    assert read(write("a.csv", "Date,User,Message\n2025-03-07,Ann,Photo\n"))[0].text == "Photo"
