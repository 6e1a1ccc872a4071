from datetime import datetime

import pytest

from textkin.messages import UnreadableInput, read

STYLES = """<styleSheet><numFmts><numFmt numFmtId="164" formatCode="dd\\.mm\\.yy"/>
<numFmt numFmtId="165" formatCode="0&quot; days&quot;"/></numFmts><cellStyleXfs><xf numFmtId="22"/>
</cellStyleXfs><cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="20"/><xf numFmtId="165"/></cellXfs>
</styleSheet>"""
STRINGS = """<sst><si><t>Datum</t></si><si><t>Uhrzeit</t></si><si><t>Name</t></si>
<si><t>Nachricht</t></si><si><r><t>小</t></r><r><t>春</t></r><rPh><t>コハル</t></rPh></si>
<si><t xml:space="preserve"> a_x000D_\nb_x005F_x0041_</t></si></sst>"""


def book(*sheets, properties="", hidden=()):
    numbers = range(len(sheets))
    states = ["hidden" if n in hidden else "visible" for n in numbers]
    tabs = "".join(f'<sheet r:id="r{n}" state="{states[n]}"/>' for n in numbers)
    links = [(f"r{n}", "worksheet", f"/xl/worksheets/{9 - n}.xml") for n in numbers]
    links += [("s", "styles", "styles.xml"), ("t", "sharedStrings", "sharedStrings.xml")]
    tags = "".join('<Relationship Id="{}" Type="x/{}" Target="{}"/>'.format(*x) for x in links)
    return {
        "[Content_Types].xml": "<Types/>",
        "xl/workbook.xml": f"<workbook>{properties}<sheets>{tabs}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": f"<Relationships>{tags}</Relationships>",
        "xl/styles.xml": STYLES,
        "xl/sharedStrings.xml": STRINGS,
    } | {f"xl/worksheets/{9 - n}.xml": f"<worksheet>{sheets[n]}</worksheet>" for n in numbers}


def inline(*texts):
    return "<row>" + "".join(f'<c t="inlineStr"><is><t>{t}</t></is></c>' for t in texts) + "</row>"


@pytest.mark.parametrize(
    ("properties", "day"), [("", 45365), ('<workbookPr date1904="1"/>', 43903)]
)
def test_cells_as_excel_stores_them(write, properties, day):
    header = "".join(f'<c r="{c}3" t="s"><v>{n}</v></c>' for n, c in enumerate("BCDF"))
    start = f'<c r="B4" s="1"><v>{day}</v></c><c s="2"><v>0.345138888</v></c><c t="s"><v>4</v></c>'
    texts = ['t="s"><v>5</v>', 's="3"><v>555</v>', "><v>1.1000000000000001</v>", "><f>)</f><v/>"]
    rows = "".join(f'<row>{start}<c r="F4" {text}</c></row><row/>' for text in texts)
    sheet = f"{inline('Our chat')}<row>{header}</row>{rows}"
    assert [m[:3] for m in read(write("a.xlsx", book(sheet, properties=properties)))] == [
        ("小春", text, datetime(2024, 3, 14, 8, 17))
        for text in (" a\nb_x0041_", "555", "1.1", "=)")
    ]


def test_every_visible_sheet_of_messages_is_read_in_the_order_of_the_tabs(write):
    sheets = [inline("sender", "text") + inline("Ann", text) for text in "abc"]
    path = write("a.xlsx", book(inline("Notes", "none"), *sheets, hidden=[2]))
    assert [message.text for message in read(path)] == ["a", "c"]


def test_a_workbook_with_other_columns_offers_them(write):
    path = write("a.xlsx", book(inline("Title") + inline("wie", "zei") + inline("Ann", "hi")))
    with pytest.raises(UnreadableInput, match="no sender or text column") as caught:
        read(path)
    assert caught.value.choices['columns["text"]'] == ["wie", "zei"]
    assert read(path, columns={"sender": "wie", "text": "zei"})[0][:2] == ("Ann", "hi")


def test_a_workbook_does_not_hide_a_file_for_each_sender(write):
    write("people/Ann.txt", "hi")
    write("people/labels.xlsx", book(inline("name", "party")))
    assert len(read(write("people/Bo.txt", "yo").parent)) == 2
