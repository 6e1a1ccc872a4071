"""What WhatsApp writes in place of a message, in each of its languages.

The phones' sentences are the app's own, as the whats_json project collected them. No such list
exists for edits or for the Web export, whose words are given as stems and likely translations.
"""

from unicodedata import normalize

from textkin.messages import summary
from textkin.messages.vocabulary import any_of, phrases


def _sentences(kind: str, text: str) -> dict[str, str]:
    """Map each sentence, with and without a full stop, to its kind."""
    spellings = {*phrases(text), *phrases(normalize("NFD", text))}
    return {one + stop: kind for one in spellings for stop in ("", ".", "。", "।", "۔")}


DOCUMENTS = _sentences(
    summary.MEDIA,
    """document omitted | מסמך הושמט | документ отсутствует | document manquant
    documento omesso | documento não revelado | documento omitido | έγγραφο παραλείφθηκε
    документ пропущено | Dokument weggelassen | لم يتم إدراج المستند
    ডকুমেন্ট বাদ দেওয়া হয়েছে | 文件已略去 | 文件已忽略 | 文档已省略 | đã bỏ qua tài liệu
    دستاویز نظرانداز | belge dahil edilmedi | ละเว้นเอกสาร | dokument uteslutet
    dokument vynechaný | dokument pominięty | document omis | document weggelaten
    utelatt dokument | dokumen tidak dimasukkan | डॉक्युमेंट वगळले | 문서 생략됨
    ドキュメントは含まれていません | dokumentum kihagyva | dokumen tidak disertakan
    dokument izostavljen | डॉक्यूमेंट छोड़ा गया | ડોક્યુમેન્ટ સામેલ કર્યું નહિ
    cáipéis ligthe ar lár | dokumenttia ei sisällytetä | سند حذف شد | dokument udeladt
    dokument vynechán | Document omès""",
)
IPHONE_MEDIA = DOCUMENTS | _sentences(
    summary.MEDIA,
    """image omitted | התמונה הושמטה | изображение отсутствует | image absente
    immagine omessa | imagem não revelada | imagen omitida | εικόνα παραλείφθηκε
    зображення відсутнє | Bild weggelassen | لم يتم إدراج الصورة | ইমেজ বাদ দেওয়া হয়েছে
    圖片已略去 | 圖像已省略 | 照片已忽略 | đã bỏ qua hình ảnh | تصویر نکال دی گئی ہے
    görüntü dahil edilmedi | ไม่มีรูปภาพ | bild utesluten | obrázok vynechaný
    obraz pominięty | Imagine omisă | imagem ocultada | afbeelding weggelaten
    bilde ikke inkludert | imej tidak dimasukkan | इमेज वगळली | 이미지 생략됨
    画像は含まれていません | kép küldése sikertelen | gambar tidak disertakan
    slika izostavljena | फ़ोटो हटाई गई | છબી પડતી મૂકાઈ | íomhá ligthe ar lár | تصویر حذف شد
    billede udeladt | obrázek vynechán | Imatge omesa | video omitted | video note omitted
    סרטון הווידאו הושמט | видео отсутствует | vidéo absente | video omesso
    vídeo não revelado | Video omitido | video omitido | βίντεο παραλείφθηκε
    відео відсутнє | Video weggelassen | لم يتم إدراج الفيديوهات | ভিডিও বাদ দেওয়া হয়েছে
    影片已略去 | 影片已省略 | 视频已忽略 | đã bỏ video | ویڈیو نظرانداز
    video dahil edilmedi | วิดีโอถูกลบ | video utesluten | video vynechané | wideo pominięte
    clip video omis | vídeo omitido | video weggelaten | video utelatt
    video tidak dimasukkan | व्हिडीओ वगळला | 비디오 생략됨 | ビデオは含まれていません
    Videó kihagyva | video tidak disertakan | video izostavljen | वीडियो छोड़ा गया
    વિડિયો પડતી મુકાઈ | físeán ligthe ar lár | videota ei sisällytetä | ویدیو حذف شد
    video udeladt | video vynecháno | vídeo omès | audio omitted | קטע קול הושמט
    аудиофайл отсутствует | audio omis | audio omesso | ficheiro de áudio não revelado
    audio omitido | ήχος παραλείφθηκε | аудіо відсутнє | Audio weggelassen
    لم يتم إدراج المقاطع الصوتية | অডিও বাদ দেওয়া হয়েছে | 音訊已略去 | 音訊已省略
    音频已忽略 | bỏ qua tệp âm thanh | آڈیو نظرانداز | ses dahil edilmedi | ไม่มีไฟล์เสียง
    ljud utelslutet | zvuk vynechaný | audio pominięte | áudio ocultado | audio weggelaten
    lyd utelatt | audio tidak dimasukkan | ऑडिओ वगळला | 오디오 생략됨
    音声は含まれていません | Hang kihagyása | audio tidak disertakan | zvuk izostavljen
    ऑडियो हटाई गयी | ઓડિયો ફાઇલ શામેલ કરી નથી | comhad fuaime ar lár
    äänitiedostoa ei sisällytetä | صدا حذف شد | lyd udeladt | zvukový soubor vynechán
    Àudio omès | sticker omitted | סטיקר הושמט | стикер не добавлен | sticker omis
    sticker non incluso | sticker não revelado | sticker omitido | αυτοκόλλητο παραλήφθηκε
    Наклейку не додано | Sticker weggelassen | تم حذف الملصقات | স্টিকার বাদ দেওয়া হয়েছে
    貼圖已略去 | 貼圖已忽略 | 贴图已省略 | đã bỏ sticker | اسٹیکر نظرانداز
    Çıkartma dahil edilmedi | ไม่มีสติกเกอร์ | sticker utesluten | nálepka vynechaná
    pominięto naklejkę | figurinha omitida | sticker weggelaten | klistremerke utelatt
    pelekat tidak disertakan | स्टिकर वगळले | 스티커 제외됨 | スタンプは含まれていません
    matrica kihagyva | stiker tidak disertakan | naljepnica izostavljena | स्टिकर छोड़ा गया
    સ્ટીકર પડતું મુકાયું | fágadh an greamán ar lár | tarraa ei sisällytetty | استیکر حذف شد
    klistermærke udeladt | nálepka vynechána | adhesiu omès | GIF omitted | GIF הושמט
    GIF отсутствует | GIF retiré | GIF esclusa | GIF não revelada | GIF omitido
    Παράληψη GIF | GIF-анімацію пропущено | GIF weggelassen | لم يتم إدراج صورة GIF
    জিআইএফ বাদ দেওয়া হয়েছে | GIF 已略去 | GIF 圖片已被省略 | GIF 动态图已被忽略
    Đã bỏ qua ảnh GIF | GIF dahil edilmedi | ละเว้น GIF | GIF utesluten | GIF vynechaný
    Plik GIF pominięty | GIF omis | GIF weggelaten | GIF utelatt | GIF tidak dimasukkan
    GIF वगळले | GIF 생략됨 | GIFは含まれていません | GIF fájl kihagyása
    GIF tidak disertakan | GIF izostavljen | GIF छोड़ा गया | GIF પડતી મૂકાઈ
    GIF ligthe ar lár | GIF-animaatio jätetty pois | GIF حذف شد | GIF udeladt | GIF vynechán
    GIF omès | Contact card omitted | כרטיס איש קשר הושמט | Карточка контакта отсутствует
    Fiche contact manquante | Scheda contatto omessa | Contacto não revelado
    Tarjeta de contacto omitida | Η κάρτα επαφής παραλήφθηκε | Картка контакту відсутня
    Kontaktkarte ausgelassen | لم يتم إدراج بطاقة جهة اتصال
    পরিচিতির কার্ড বাদ দেওয়া হয়েছে | 聯絡人卡片已略去 | 聯絡人卡片已省略 | 联系人卡片已忽略
    Bỏ qua thẻ liên lạc | رابطہ کارڈ نظر انداز | Kişi kartı dahil edilmedi
    บัตรรายชื่อที่ละเว้น | Kontaktkort uteslutet | Karta kontaktu vynechaná
    Pominięta wizytówka kontaktu | Carte de vizită contact omisă | Cartão do contato omitido
    Visitekaartje weggelaten | Kontaktkort sløyfet | Kad kenalan tidak dimasukkan
    संपर्क कार्ड वगळले | 연락처 카드 생략됨 | 連絡先カードを省略 | Névjegykártya kihagyva
    Kartu kontak tidak disertakan | Posjetnica izostavljena | कॉन्टैक्ट कार्ड छोड़ा गया
    સંપર્કનું કાર્ડ પડતું મૂકાયું | Cárta teagmhála ar lár
    Yhteystietokortti jätettiin pois | برگ مخاطب حذف شد | Kontaktkort udeladt
    Vizitka vynechána | Targeta de contacte omesa""",
)

_DELETED = _sentences(
    summary.DELETED,
    """This message was deleted | הודעה זו נמחקה | ההודעה נמחקה | Данное сообщение удалено
    Ce message a été supprimé | Questo messaggio è stato eliminato
    Esta mensagem foi apagada | Se eliminó este mensaje | Αυτό το μήνυμα διαγράφηκε
    Це повідомлення було видалено | Diese Nachricht wurde gelöscht | تم حذف هذه الرسالة
    এই মেসেজটি বাদ দেওয়া হয়েছে | 此訊息已刪除 | 这条消息已被删除 | Tin nhắn này đã bị xóa
    یہ میسج حذف کر دیا گیا ہے | Bu mesaj silindi | ข้อความนี้ถูกลบแล้ว
    Det här meddelandet raderades | Táto správa bola odstránená
    Ta wiadomość została usunięta | Acest mesaj a fost șters | Mensagem apagada
    Dit bericht is verwijderd | Denne meldingen ble slettet | Mesej ini telah dipadam
    हा मेसेज हटवण्यात आला | 이 메시지는 삭제되었습니다 | このメッセージは削除されました
    Ez az üzenet törlésre került | Pesan ini dihapus | Ova je poruka izbrisana
    यह मैसेज डिलीट कर दिया गया है | આ મેસેજ ડિલીટ કરાયો | Scriosadh an teachtaireacht seo
    Tämä viesti poistettiin | این پیام حذف شده است | Denne besked er blevet slettet
    Tato zpráva byla smazána | Aquest missatge s'ha suprimit | Itong mensahe ay binura na
    Aquest missatge està esborrat | Tato zpráva byla odstraněna | 信息已删除
    Pesan ini telah dihapus | Šī ziņa tika izdzēsta | Denne besked blev slettet
    हा संदेश हटविण्यात आला होता | Бұл хат жойылды | આ સંદેશ રદ્દ કરાયો | यह संदेश मिटाया गया
    Ushbu xabar o‘chirildi | Tin nhắn này đã bị xoá | Detta meddelande raderades
    To sporočilo je bilo izbrisano | یہ پیغام حذف کیا گیا | Ujumbe huu ulifutwa
    இத்தகவல் திரும்பப்பெறப்பட்டது | ข้อความนี้ได้ถูกลบ | این پیام حذف شد
    Ši žinutė buvo ištrinta | Este mensaje fue eliminado | See sõnum on kustutatud
    Ova poruka je izbrisana | Съобщението беше изтрито | এই বার্তাটি মুছে ফেলা হয়েছে
    Hierdie boodskap was uitgevee | Bu ismarıc silindi | ഈ സന്ദേശം ഇല്ലാതാക്കിയതാണ്
    Оваа порака беше избришана | ಈ ಸಂದೇಶವು ಅಳಿಸಲ್ಪಟ್ಟಿದೆ
    Esta mensagem foi apagada pelo remetente | Ова порука је обрисана
    ਇਸ ਸੁਨੇਹੇ ਨੂੰ ਹਟਾਇਆ ਗਿਆ | You deleted this message | You deleted this message as admin
    This message was deleted by an admin | מחקת את ההודעה הזו | Вы удалили это сообщение
    Вы удалили данное сообщение | Vous avez supprimé ce message
    Hai eliminato questo messaggio | Apagou esta mensagem | Eliminaste este mensaje
    Διαγράψατε αυτό το μήνυμα | Διαγράψατε το μήνυμα | Ви видалили це повідомлення
    Du hast diese Nachricht gelöscht | لقد حذَفت هذه الرسالة | لقد حذفت هذه الرسالة
    আপনি এই মেসেজটি বাদ দিয়েছেন | 您已刪除此訊息 | 您已删除这条消息
    Bạn đã xóa tin nhắn này | Bạn đã xoá tin nhắn này | آپ نے یہ میسج حذف کر دیا ہے
    Bu mesajı sildiniz | คุณได้ลบข้อความนี้ | Du har tagit bort meddelandet
    Du raderade det här meddelandet | Túto správu ste odstránili
    Usunąłeś(-ęłaś) tę wiadomość | Ați șters acest mesaj | U hebt dit bericht verwijderd
    Je hebt dit bericht verwijderd | Du slettet denne meldingen
    Anda telah memadamkan mesej ini | तुम्ही हा मेसेज हटवला | 삭제한 메시지입니다
    이 메시지를 삭제했습니다 | このメッセージを削除しました | Ezt az üzenetet törölted
    Törölted ezt az üzenetet | Anda menghapus pesan ini | Izbrisali ste ovu poruku
    आपने यह मैसेज डिलीट किया | તમે આ મેસેજ ડિલીટ કર્યો | Scrios tú an teachtaireacht seo
    Poistit tämän viestin | شما این پیام را حذف کردید | Du har slettet denne besked
    Tuto zprávu jste smazal/a | Has suprimit aquest missatge | Binura mo itong mensahe
    Has esborrat aquest missatge | Tuto zprávu jste odstranil/a | 您删除这个信息
    Anda telah menghapus pesan ini | Jūs izdzēsāt šo ziņu | Du slettede denne besked
    आपण हा संदेश हटविलात | Сіз бұл хатты жойдыңыз | તમે આ સંદેશને રદ્દ કર્યો | מחקת הודעה זו
    Você apagou esta mensagem | आपने यह संदेश मिटाया | Siz ushbu xabarni o‘chirdingiz
    Usunąłeś(aś) tę wiadomość | Du raderade detta meddelande | To sporočilo ste izbrisali
    آپ نے اس پیغام کو حذف کیا | Umefuta ujumbe huu | இத்தகவலை தாங்கள் அழித்தீர்கள்
    คุณลบข้อความนี้ | Jūs ištrynėte šią žinutę | Kustutasid selle sõnumi
    Изтрихте това съобщение | আপনি এই বার্তাটি মুছে ফেলেছেন | Jy het boodskap uitgevee
    Siz bu ismarıcı sildiniz | ഈ സന്ദേശം നിങ്ങൾ ഇല്ലാതാക്കി | Ја избриша оваа порака
    ನೀವು ಈ ಸಂದೇಶವನ್ನು ಅಳಿಸಿದ್ದೀರಿ | Обрисао/ла си ову поруку | ਤੁਸੀਂ ਇਹ ਸੁਨੇਹਾ ਹਟਾਇਆ
    Ky mesazh u fshi | E fshive këtë mesazh | ఈ సందేశం తొలగించబడింది | మీరు ఈ సందేశాన్ని తొలగించారు
    أنت حذفت هذه الرسالة""",
)
_CALLS = _sentences(
    summary.CALL,
    """Missed voice call | Missed group voice call | Missed group video call
    שיחה קולית שלא נענתה | Пропущенный аудиозвонок | Appel vocal manqué
    Chiamata vocale persa | Chamada de voz perdida | Llamada perdida
    Αναπάντητη φωνητική κλήση | Пропущений аудіодзвінок | Verpasster Sprachanruf
    مكالمة صوتية فائتة | ভয়েস কল মিস করেছেন | 未接語音通話 | 未接语音通话 | Cuộc gọi nhỡ
    مسڈ وائس کال | Cevapsız sesli arama | สายที่ไม่ได้รับ | Missat röstsamtal
    Missat samtal | Zmeškaný hovor | Nieodebrane poł. głosowe | Apel vocal ratat
    Gemist spraakgesprek | Tapt taleanrop | Panggila suara terlepas | मिस्ड व्हॉइस कॉल
    부재중 전화 | 音声通話不在着信 | Nem fogadott hanghívás | Panggilan suara tak terjawab
    Propušteni glasovni poziv | वॉइस कॉल मिस हुई | मिस्ड वॉइस कॉल | છૂટી ગયેલો વોઇસ કૉલ
    છૂટેલો વોઇસ કૉલ | Guthghlao caillte | Vastaamaton äänipuhelu | تماس صوتی پاسخ داده نشده
    Ubesvaret taleopkald | Trucada de veu perduda | Apel vocal nepreluat
    మిస్సేడ్ వాయిస్ కాల్ | Nakaligtaang voice call | Zmeškaný hlasový hovor | 不在着信
    Αναπάντητη κλήση | Neatbildēts balss zvans | Mistet opkald | Жауапсыз қоңырау
    છૂટી ગયેલ ધ્વનિ કૉલ | Panggilan suara terlepas | छूटी हुई ध्वनि कॉल
    O‘tkazib yub. ovozli qo‘ng‘iroq | Nieodebrane połączenie | Thirrje e shmangur
    Zgrešen klic | چھوٹی ہوئی صوتی کال | Simu ya sauti uliyoikosa | தவறிய குரல் அழைப்பு
    Praleistas balso skambutis | Llamada de voz perdida | Vastamata häälkõne
    Propušten glasovni poziv | Gemiste spraakoproep | Пропуснато гласово обаждане
    মিসড ভয়েস কল | Stemoproep gemis | Buraxılmış zəng | വിളി നഷ്ടപ്പെട്ടു
    Пропуштен гласовен повик | ತಪ್ಪಿದ ಧ್ವನಿ ಕರೆ | Пропуштен гласовни позив
    ਮਿਸ ਹੋਈ ਆਵਾਜ਼ ਕਾਲ | Missed video call | שיחת וידאו שלא נענתה | Пропущенный видеозвонок
    Appel vidéo manqué | Videochiamata persa | Videochamada perdida | Videollamada perdida
    Αναπάντητη βιντεοκλήση | Пропущений відеодзвінок | Verpasster Videoanruf
    مكالمة فيديو فائتة | ভিডিও কল মিস করেছেন | 未接視像通話 | 未接视频通话
    Cuộc gọi nhỡ video | مسڈ ویڈیو کال | Cevapsız görüntülü arama | วิดีโอคอลที่ไม่ได้รับ
    Missat videosamtal | Zmeškaný videohovor | Nieodebrane poł. wideo | Apel video ratat
    Chamada de vídeo perdida | Gemist videogesprek | Tapt videoanrop
    Panggilan video terlepas | मिस्ड व्हिडिओ कॉल | 부재중 영상통화 | ビデオ通話不在着信
    Nem fogadott videohívás | Panggilan video tak terjawab | Propušteni videopoziv
    मिस्ड वीडियो कॉल | છૂટી ગયેલ વિડિયો કૉલ | Físghlao caillte | Vastaamaton videopuhelu
    تماس تصویری بیپاسخ | Ubesvaret videoopkald | Videotrucada perduda
    Apel video nepreluat | తప్పిన వీడియోకాల్ | Nakaligtaang video call
    Trucada de vídeo perduda | Neatbildēts video zvans | Mistede video opkald
    Жауапсыз видео қоңырау | છૂટી ગયેલ વિડિઓ કૉલ | छूटी हुई विडियो कॉल
    O‘tkazib yub. videoqo‘ng‘iroq | Videothirrje e shmangur | Neodgovorjen video klic
    چھوٹی ہوئی ویڈیو کال | Simu ya video uliyoikosa | தவறிய காணொலி அழைப்பு
    สายโทรวิดีโอที่ไม่ได้รับ | تماس تصویری پاسخ داده نشده | Praleistas video skambutis
    Tapt videosamtale | Vastamata videokõne | Propušten video poziv
    Nem fogadott videóhívás | Gemiste video-oproep | Пропуснато видео обаждане
    মিস করা ভিডিও কল | Video-oproep gemis | Buraxılmış video zəng | നഷ്ടമായ വീഡിയോ കാൾ
    Пропуштен видео повик | ತಪ್ಪಿದ ದೃಶ್ಯ ಕರೆ | Пропуштен видео позив | ਮਿਸ ਹੋਈ ਵੀਡੀਓ ਕਾਲ""",
)
_LIVE_LOCATIONS = _sentences(
    summary.LOCATION,
    """live location shared | locație în timp real distribuită | ప్రత్యక్ష స్థాన భాగస్వామ్యం
    Геоданные отправлены | ibinahagi ang live na lokasyon | 實時位置已分享
    posizione attuale condivisa | Ubicació en directe compartida
    byla sdílena aktuální poloha | 共享实时位置 | Lokasi terkini dibagikan
    ライブロケーション共有 | η τωρινή τοποθεσία κοινοποιήθηκε | reāllaika atrašanās vieta
    live placering delt | सध्याचे थेट ठिकाण शेअर केले | қазіргі орынмен бөлісті
    જીવંત સ્થાન શેર કરાયું | משתף מיקום בשידור חי | lokasi terkini dikongsi
    localização atual compartilhada | लाइव स्थान साझा किया गया | jonli joylashuv ulashildi
    udostępniona transmisja położenia | vị trí hiện thời được chia sẻ
    vendnodhja aktuale u shpërnda | liveposition delad | lokacija v živo je bila deljena
    bola zdieľaná aktuálna poloha | جاری مقام کا اشتراک ہوا
    mahali mubashara pameshirikishwa | Mevcut konum paylaşıldı | இடம் நேரலையாக பகிரபட்டது
    ตำแหน่งปัจจุบันถูกแบ่งปัน | مکان زنده به اشتراک گذاشته شد | tiesioginė vieta bendrinama
    posisjon i sanntid delt | live-sijainti jaettu | Localisation en direct partagée
    ubicación en tiempo real compartida | hetke asukoht jagatud
    trenutna lokacija podijeljena | tartózkodási hely megosztva | live locatie gedeeld
    местоположение в реално време споделено | লাইভ অবস্থান শেয়ার করা হয়েছে
    regstreekse ligging gedeel | Live-Standort wird geteilt | canlı məkan paylaşılıb
    공유한 실시간 위치 | ലൈവ് ലൊക്കേഷൻ പങ്കിട്ടു | споделено локација во живо
    ನೇರ ಸ್ಥಳ ಹಂಚಿಕೊಳ್ಳಲಾಗಿದೆ | تمت مشاركة الموقع المباشر
    Está a partilhar a sua localização | геодані надіслано | Локација уживо подељена
    ਮੌਜੂਦਾ ਟਿਕਾਣਾ ਸਾਂਝਾ ਕੀਤਾ""",
)
_WAITING = _sentences(
    summary.NOTICE,
    """Waiting for this message | Waiting for this message. This may take a while
    Warte auf diese Nachricht | Esperando este mensaje | Esperando el mensaje
    En attente de ce message | In attesa del messaggio | Aguardando mensagem
    Aguardando esta mensagem | Wachten op dit bericht | Ожидание сообщения
    Menunggu pesan ini | Mesaj bekleniyor | Oczekiwanie na tę wiadomość""",
)
PLACEHOLDERS = _DELETED | _CALLS | _LIVE_LOCATIONS | _WAITING
PLACEHOLDERS |= _sentences(summary.MEDIA, "< پيوست نما/آهنگ حذف شد >")
PLACEHOLDERS |= {"null": summary.MEDIA, "": summary.EMPTY}

ATTACHED = _sentences(
    summary.MEDIA,
    """file attached | fișier atașat | ఫైల్ జోడించబడినది | файл добавлен | nakalakip na file
    附件檔案 | file allegato | arxiu adjunt | soubor byl přiložen | 文件附件
    file terlampir | 添付ファイル有り | συνημμένο αρχείο | pievienots fails | fil vedhæftet
    फाइल संलग्न | қосымша файл | ફાઇલ જોડાયેલ | קובץ מצורף | fail dilampirkan
    arquivo anexado | फाइल अटैच कर दी गई है | fayl biriktirildi | załączony plik
    tệp đính kèm | skedë e ngjitur | bifogad fil | priložena datoteka | súbor pripojený
    پیوستہ فائل | faili limeambatanishwa | dosya ekli | ไฟล์ที่แนบ | پیوست شد
    byla prisegta | vedlagt fil | liitetiedosto | fichier joint | archivo adjunto
    archivo adjuntado | fail lisatud | datoteka u privitku | fájl csatolva
    bestand bijgevoegd | прикачен файл | ফাইল সংযুক্ত হয়েছে | lêer aangeheg
    datei angehängt | fayl əlavə olunub | 파일 첨부됨 | ഫയൽ ചേർത്തു | прикачен фајл
    ಕಡತ ಸೇರಿಸಲಾಯಿತು | الملف مرفق | ficheiro anexado | файл додано | прикачена датотека
    ਅਟੈਚ ਕੀਤੀ ਫਾਇਲ""",
)

EDITED = any_of(
    """was edited | bearbeitet | editó | editad | editat | modifi | bewerkt | gewijzigd
    gewysig | geredigeer | rediger | muokat | muudet | rediģ | redag | szerkeszt | módosít
    edytowan | uprav | uređen | urejen | izmen | düzenlen | düzəliş | redakt | tahrir
    diedit | disunting | na-edit | hariri | in eagar | chỉnh sửa | измен | редакт | редаг
    змінен | уреден | өзгерт | өңде | επεξεργ | τροποποι | נערכ | تعديل | ویرایش | ترمیم
    ایڈٹ | एडिट | संपादित | बदलाव | এডিট | সম্পাদ | ફેરફાર | એડિટ | ਸੋਧ | ਸੰਪਾਦ | திருத்த
    ఎడిట్ | సవరించ | ಎಡಿಟ್ | എഡിറ്റ | แก้ไข | 編集 | 수정 | 편집 | 编辑 | 編輯"""
)
"""Stems of the word for edited, in lower case."""

FORWARDED = any_of(
    """forwarded | weitergeleitet | reenvia | transféré | inoltrat | encaminhad | doorgestuurd
    aangestuur | videresend | vidarebefordra | välitetty | edastatud | pārsūtīt | persiųst
    továbbít | przekazan | přeposl | preposl | posredovan | proslijeđ | prosleđ
    redirecționat | iletil | i̇letil | yönləndiril | uzatil | diteruskan | dimajukan
    dikirim semula | sambazwa | chuyển tiếp | пересла | пересыла | пересила | препрат
    прослеђ | проследен | προωθ | הועבר | إعادة توجيه | محو | هدایت | فارورڈ
    फ़ॉरवर्ड | फॉरवर्ड | ফরোয়ার্ড | ફોરવર્ડ | ส่งต่อ | 転送 | 전달 | 转发 | 轉寄 | 轉發"""
)
OWNERS = phrases(
    """You | Du | Tú | Vous | Tu | Você | Jij | Jy | Sinä | Sina | Jūs | Ty | Vy | Ti | Vi | Te
    Siz | Sen | Anda | Ikaw | Wewe | Bạn | U | Вы | Ви | Вие | Сіз | Εσείς | את/ה | أنت
    شما | آپ | आप | तुम्ही | আপনি | તમે | คุณ | あなた | 自分 | 나 | 你 | 您"""
)
"""What the Web export calls its owner. If a chat has several of these, it is the first."""

BOTS = ("Meta AI", "Meta IA", "IA de Meta")

# An iPhone's notices have an author, and only these words betray them once the marks are gone.
NOTICE_STARTS = (
    "Messages and calls are end-to-end encrypted.",
    "Messages to this chat and calls are now secured",
    "Messages to this group are now secured",
    "Nachrichten und Anrufe sind Ende-zu-Ende-verschlüsselt.",
    "Les messages et les appels sont chiffrés de bout en bout.",
    "Los mensajes y las llamadas están cifrados de extremo a extremo.",
    "I messaggi e le chiamate sono crittografati end-to-end.",
    "Your security code with ",
)
CALL_STARTS = ("Voice call, ", "Video call, ", "Missed voice call, ", "Missed video call, ")
DEEDS = (
    r"(?:created (?:this )?group(?: [“\"].*)?|added you|left|joined using this group's invite link"
    r"|changed (?:the subject|the group name|the group description|this group's icon).*"
    r"|changed their phone number.*|is a contact\.?|pinned a message)"
)
