"""The names of the months in some 70 languages, as the Unicode CLDR gives them."""

import re
from itertools import pairwise

from textkin.messages.vocabulary import as_written, phrases

_NAMES = (
    """januarie | jan | ጃንዋሪ | ጃን | يناير | كانون الثاني | جانفي | yanvar | yan | студзеня
    сту | студзень | януари | яну | জানুয়ারি | জানু | januar | gener | gen | ledna | led
    leden | ionawr | ion | jänner | jän | ιανουαρίου | ιαν | ιανουάριοσ | january | enero
    ene | jaanuar | jaan | urtarrilaren | urtarrila | urt | ژانویه | tammikuuta | tammi
    tammikuu | janvier | janv | eanáir | ean | xaneiro | xan | જાન્યુઆરી | જાન્યુ | janairu
    בינואר | ינואר | בינו | ינו | जनवरी | जन॰ | siječnja | sij | január | հունվարի | հնվ
    januari | janúar | gennaio | იანვარი | იან | қаңтар | қаң | មករា | ಜನವರಿ | ಜನ | ມັງກອນ
    ມກ | sausio | saus | sausis | janvāris | јануари | јан | ജനുവരി | ജനു | нэгдүгээр
    जानेवारी | जाने | ဇန်နဝါရီ | ဇန် | ਜਨਵਰੀ | ਜਨ | stycznia | sty | styczeń | janeiro
    ianuarie | ian | января | янв | январь | දුරුතු | januára | janar | јануар | ஜனவரி | ஜன
    జనవరి | జన | มกราคม | มค | ocak | oca | січня | січ | січень | جنوری | 一月 | januwari
    فروردین""",
    """februarie | feb | ፌብሩዋሪ | ፌብ | فبراير | شباط | فيفري | fevral | fev | лютага | лют
    люты | февруари | фев | ফেব্রুয়ারি | ফেব | februar | febrer | febr | února | úno | únor
    chwefror | chwef | φεβρουαρίου | φεβ | φεβρουάριοσ | february | febrero | veebruar
    veebr | otsailaren | otsaila | ots | فوریه | helmikuuta | helmi | helmikuu | pebrero
    peb | février | févr | feabhra | feabh | febreiro | ફેબ્રુઆરી | ફેબ્રુ | faburairu | fab
    בפברואר | פברואר | בפבר | פבר | फ़रवरी | फ़र॰ | veljače | velj | február | փետրվարի
    փտվ | februari | febrúar | febbraio | თებერვალი | თებ | ақпан | ақп | កុម្ភៈ | ಫೆಬ್ರವರಿ
    ಫೆಬ್ರ | ກຸມພາ | ກພ | vasario | vas | vasaris | februāris | ഫെബ്രുവരി | ഫെബ്രു
    хоёрдугаар | फेब्रुवारी | फेब्रु | ဖေဖော်ဝါရီ | ဖေ | फेब्रुअरी | ਫ਼ਰਵਰੀ | ਫ਼ਰ | lutego
    lut | luty | fevereiro | февраля | февр | февраль | නවම් | februára | shkurt | shk
    фебруар | феб | பிப்ரவரி | பிப் | ఫిబ్రవరి | ఫిబ్ర | กุมภาพันธ์ | กพ | şubat | şub
    лютого | лютий | فروری | 二月 | februwari | اردیبهشت""",
    """maart | mrt | ማርች | مارس | آذار | mart | mar | сакавіка | сак | сакавік | март | মার্চ
    març | března | bře | březen | mawrth | marts | märz | μαρτίου | μαρ | μάρτιοσ | march
    marzo | märts | martxoaren | martxoa | maaliskuuta | maalis | maaliskuu | marso | mars
    márta | માર્ચ | maris | במרץ | מרץ | मार्च | ožujka | ožu | március | márc | մարտի | մրտ
    maret | მარტი | მარ | наурыз | нау | មីនា | ಮಾರ್ಚ್ | ມີນາ | ມນ | kovo | kov | kovas
    мар | മാർച്ച് | മാർ | гуравдугаар | mac | မတ် | ਮਾਰਚ | marca | marzec | março | martie
    марта | මැදින් | marec | machi | மார்ச் | மார் | మార్చి | มีนาคม | มีค | березня | бер
    березень | مارچ | 三月 | mashi | mas | خرداد | mrz | maerz""",
    """april | apr | ኤፕሪል | ኤፕሪ | أبريل | نيسان | أفريل | aprel | красавіка | кра | красавік
    април | апр | এপ্রিল | এপ্রি | abril | abr | dubna | dub | duben | ebrill | ebr
    απριλίου | απρ | απρίλιοσ | aprill | apirilaren | apirila | api | آوریل | huhtikuuta
    huhti | huhtikuu | avril | avr | aibreán | aib | એપ્રિલ | afirilu | afi | באפריל | אפריל
    באפר | אפר | अप्रैल | travnja | tra | április | ápr | ապրիլի | ապր | apríl | aprile
    აპრილი | აპრ | сәуір | сәу | មេសា | ಏಪ್ರಿಲ್ | ಏಪ್ರಿ | ເມສາ | ມສ | balandžio | bal
    balandis | aprīlis | ഏപ്രിൽ | ഏപ്രി | дөрөвдүгээр | एप्रिल | एप्रि | ဧပြီ | ဧ | अप्रिल
    ਅਪ੍ਰੈਲ | ਅਪ੍ਰੈ | kwietnia | kwi | kwiecień | aprilie | апреля | апрель | බක් | apríla
    prill | pri | aprili | ஏப்ரல் | ஏப் | ఏప్రిల్ | ఏప్రి | เมษายน | เมย | nisan | nis
    квітня | квіт | квітень | اپریل | 四月 | ephreli | eph | تیر""",
    """mei | ሜይ | مايو | أيار | ماي | may | мая | май | মে | maj | maig | května | kvě | květen
    mai | μαΐου | μαΐ | μάιοσ | mayo | maiatzaren | maiatza | مه | toukokuuta | touko
    toukokuu | bealtaine | beal | maio | મે | mayu | במאי | מאי | मई | svibnja | svi | május
    máj | մայիսի | մյս | maí | maggio | mag | მაისი | მაი | мамыр | мам | ឧសភា | ಮೇ
    ພຶດສະພາ | ພພ | gegužės | geg | gegužė | maijs | мај | മേയ് | тавдугаар | मे | မေ | ਮਈ
    maja | වෙසක් | mája | மே | మే | พฤษภาคม | พค | mayıs | травня | трав | травень | مئی
    五月 | meyi | mey | مرداد""",
    """junie | jun | ጁን | يونيو | حزيران | جوان | iyun | iyn | чэрвеня | чэр | чэрвень | юни
    জুন | juni | juny | června | čvn | červen | mehefin | meh | ιουνίου | ιουν | ιούνιοσ
    june | junio | juuni | ekainaren | ekaina | eka | ژوئن | kesäkuuta | kesä | kesäkuu
    hunyo | hun | juin | meitheamh | meith | xuño | જૂન | yuni | yun | ביוני | יוני | जून
    lipnja | június | jún | հունիսի | հնս | júní | giugno | giu | ივნისი | ივნ | маусым
    мау | មិថុនា | ಜೂನ್ | ມິຖຸນາ | ມິຖ | birželio | birž | birželis | jūnijs | jūn | јуни
    јун | ജൂൺ | зургаадугаар | ဇွန် | जुन | ਜੂਨ | czerwca | cze | czerwiec | junho | iunie
    iun | июня | июн | июнь | පොසොන් | júna | junij | qershor | qer | ஜூன் | జూన్ | มิถุนายน
    มิย | haziran | haz | червня | черв | червень | جون | 六月 | شهریور""",
    """julie | jul | ጁላይ | يوليو | تموز | يوليوز | جويلية | iyul | iyl | ліпеня | ліп | ліпень
    юли | জুলাই | জুল | juli | juliol | července | čvc | červenec | gorffennaf | gorff
    ιουλίου | ιουλ | ιούλιοσ | july | julio | juuli | uztailaren | uztaila | uzt | ژوئیه
    heinäkuuta | heinä | heinäkuu | hulyo | hul | juillet | juil | juill | iúil | xullo
    xul | જુલાઈ | yuli | yul | ביולי | יולי | जुलाई | जुल॰ | srpnja | július | júl | հուլիսի
    հլս | júlí | luglio | lug | ივლისი | ივლ | шілде | шіл | កក្កដា | ಜುಲೈ | ກໍລະກົດ | ກລ
    liepos | liep | liepa | jūlijs | jūl | јули | јул | ജൂലൈ | долоодугаар | जुलै | julai
    ဇူလိုင် | ဇူ | ਜੁਲਾਈ | ਜੁਲਾ | lipca | lip | lipiec | julho | iulie | iul | июля | июл
    июль | ඇසළ | júla | julij | korrik | korr | ஜூலை | జులై | กรกฎาคม | กค | temmuz | tem
    липня | лип | липень | جولائی | 七月 | julayi | مهر""",
    """augustus | aug | ኦገስት | ኦገስ | أغسطس | آب | غشت | أوت | avqust | avq | жніўня | жні
    жнівень | август | авг | আগস্ট | আগ | august | agost | srpna | srp | srpen | awst
    αυγούστου | αυγ | αύγουστοσ | agosto | ago | abuztuaren | abuztua | abu | اوت | elokuuta
    elo | elokuu | août | lúnasa | lún | ઑગસ્ટ | agusta | agu | באוגוסט | אוגוסט | באוג
    אוג | अगस्त | अग॰ | kolovoza | kol | augusztus | օգոստոսի | օգս | agustus | ágúst | ágú
    აგვისტო | აგვ | тамыз | там | សីហា | ಆಗಸ್ಟ್ | ಆಗ | ສິງຫາ | ສຫ | rugpjūčio | rugp
    rugpjūtis | augusts | ഓഗസ്റ്റ് | ഓഗ | наймдугаар | ऑगस्ट | ऑग | ogos | ogo | ဩဂုတ် | ဩ
    अगस्ट | ਅਗਸਤ | ਅਗ | sierpnia | sie | sierpień | августа | නිකිණි | augusta | avgust
    avg | gusht | gush | augusti | agosti | ஆகஸ்ட் | ஆக | ఆగస్టు | ఆగ | สิงหาคม | สค
    ağustos | ağu | серпня | серп | серпень | اگست | 八月 | agasti | aga | آبان""",
    """september | sep | ሴፕቴምበር | ሴፕቴ | سبتمبر | أيلول | شتنبر | sentyabr | верасня | вер
    верасень | септември | сеп | সেপ্টেম্বর | সেপ | septembar | setembre | set | září | zář
    medi | sept | σεπτεμβρίου | σεπ | σεπτέμβριοσ | septiembre | setiembre | irailaren
    iraila | ira | سپتامبر | syyskuuta | syys | syyskuu | setyembre | septembre
    meán fómhair | mfómh | setembro | સપ્ટેમ્બર | સપ્ટે | satumba | בספטמבר | ספטמבר | בספט
    ספט | सितंबर | सित॰ | rujna | ruj | szeptember | szept | սեպտեմբերի | սեպ | settembre
    სექტემბერი | სექ | қыркүйек | қыр | កញ្ញា | ಸೆಪ್ಟೆಂಬರ್ | ಸೆಪ್ಟೆಂ | ກັນຍາ | ກຍ | rugsėjo
    rugs | rugsėjis | septembris | സെപ്റ്റംബർ | സെപ്റ്റം | есдүгээр | सप्टेंबर | सप्टें
    စက်တင်ဘာ | စက် | सेप्टेम्बर | ਸਤੰਬਰ | ਸਤੰ | września | wrz | wrzesień | septembrie
    сентября | сент | сентябрь | බිනර | septembra | shtator | септембар | septemba
    செப்டம்பர் | செப் | సెప్టెంబర్ | సెప్టెం | กันยายน | กย | eylül | eyl | вересня
    вересень | ستمبر | sentabr | 九月 | septhemba | آذر""",
    """oktober | okt | ኦክቶበር | ኦክቶ | أكتوبر | تشرين الأول | oktyabr | кастрычніка | кас
    кастрычнік | октомври | окт | অক্টোবর | অক্টো | oktobar | octubre | oct | října | říj
    říjen | hydref | hyd | οκτωβρίου | οκτ | οκτώβριοσ | october | oktoober | urriaren
    urria | urr | اکتبر | lokakuuta | loka | lokakuu | oktubre | octobre | deireadh fómhair
    dfómh | outubro | out | ઑક્ટોબર | ઑક્ટો | oktoba | באוקטובר | אוקטובר | באוק | אוק
    अक्टूबर | अक्टू॰ | október | հոկտեմբերի | հոկ | ottobre | ott | ოქტომბერი | ოქტ | қазан
    қаз | តុលា | ಅಕ್ಟೋಬರ್ | ಅಕ್ಟೋ | ຕຸລາ | ຕລ | spalio | spal | spalis | oktobris | ഒക്‌ടോബർ
    ഒക്ടോ | аравдугаар | ऑक्टोबर | ऑक्टो | အောက်တိုဘာ | အောက် | अक्टोबर | ਅਕਤੂਬਰ | ਅਕਤੂ
    października | paź | październik | octombrie | октября | октябрь | වප් | októbra | tetor
    tet | октобар | அக்டோபர் | அக் | అక్టోబర్ | అక్టో | ตุลาคม | ตค | ekim | eki | жовтня
    жовт | жовтень | اکتوبر | oktabr | 十月 | okthoba | دی""",
    """november | nov | ኖቬምበር | ኖቬም | نوفمبر | تشرين الثاني | نونبر | noyabr | noy | лістапада
    ліс | лістапад | ноември | ное | নভেম্বর | নভে | novembar | novembre | listopadu | lis
    listopad | tachwedd | tach | νοεμβρίου | νοε | νοέμβριοσ | noviembre | azaroaren
    azaroa | aza | نوامبر | marraskuuta | marras | marraskuu | nobyembre | nob | samhain
    samh | novembro | નવેમ્બર | નવે | nuwamba | nuw | בנובמבר | נובמבר | בנוב | נוב | नवंबर
    नव॰ | studenoga | stu | նոյեմբերի | նոյ | nóvember | nóv | ნოემბერი | ნოე | қараша | қар
    វិច្ឆិកា | ನವೆಂಬರ್ | ನವೆಂ | ພະຈິກ | ພຈ | lapkričio | lapkr | lapkritis | novembris
    നവംബർ | നവം | арван нэгдүгээр | नोव्हेंबर | नोव्हें | နိုဝင်ဘာ | နို | नोभेम्बर | ਨਵੰਬਰ
    ਨਵੰ | listopada | noiembrie | ноября | нояб | ноябрь | ඉල් | novembra | nëntor | nën
    новембар | нов | novemba | நவம்பர் | நவ | నవంబర్ | నవం | พฤศจิกายน | พย | kasım | kas
    листопада | лист | листопад | نومبر | 十一月 | بهمن""",
    """desember | des | ዲሴምበር | ዲሴም | ديسمبر | كانون الأول | دجنبر | dekabr | dek | снежня
    сне | снежань | декември | дек | ডিসেম্বর | ডিসে | decembar | dec | desembre | prosince
    pro | prosinec | rhagfyr | rhag | december | dezember | dez | δεκεμβρίου | δεκ
    δεκέμβριοσ | diciembre | dic | detsember | dets | abenduaren | abendua | abe | دسامبر
    joulukuuta | joulu | joulukuu | disyembre | dis | décembre | déc | nollaig | noll
    decembro | ડિસેમ્બર | ડિસે | disamba | בדצמבר | דצמבר | בדצמ | דצמ | दिसंबर | दिस॰
    prosinca | դեկտեմբերի | դեկ | dicembre | დეკემბერი | დეკ | желтоқсан | жел | ធ្នូ
    ಡಿಸೆಂಬರ್ | ಡಿಸೆಂ | ທັນວາ | ທວ | gruodžio | gruod | gruodis | decembris | ഡിസംബർ | ഡിസം
    арван хоёрдугаар | डिसेंबर | डिसें | disember | ဒီဇင်ဘာ | ဒီ | डिसेम्बर | ਦਸੰਬਰ | ਦਸੰ
    grudnia | gru | grudzień | dezembro | decembrie | декабря | декабрь | උඳුවප් | decembra
    dhjetor | dhj | децембар | дец | desemba | டிசம்பர் | டிச | డిసెంబర్ | డిసెం | ธันวาคม
    ธค | aralık | ara | грудня | груд | грудень | دسمبر | 十二月 | disemba | اسفند""",
)
MONTHS = {name: month for month, names in enumerate(_NAMES, 1) for name in phrases(names)}


def month_in(text: str) -> int | None:
    """Return the month that a date names. A weekday can look like a month, but is the shorter."""
    text = as_written(text).casefold()
    if re.search(r"\d\. listopada", text):  # October in Croatian, and November in Polish.
        return 10
    words = re.findall(r"[^\s\d,،/()’'׳\u200e\u200f-]+", text)
    words = [part for word in words for part in (word.replace(".", ""), *word.split("."))]
    candidates = [*words, *map(" ".join, pairwise(dict.fromkeys(words)))]
    names = [name for name in reversed(candidates) if name in MONTHS]
    return MONTHS[max(names, key=len)] if names else None
